// Package docs embeds the manual's pages and images, so that the program can show them without a network.
package docs

import "embed"

// Files holds the English pages, the Chinese pages in zh, and the images. Package manual reads them.
//
//go:embed *.md zh/*.md images
var Files embed.FS
