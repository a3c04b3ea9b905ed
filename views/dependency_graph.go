package views

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/text/width"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/models"
)

// Sizes in the dependency graph, in pixels.
const (
	nodeWidth, nodeHeight = 200, 52
	columnStep, rowStep   = nodeWidth + 70, nodeHeight + 18
	graphMargin           = 4
)

type placedNode struct {
	app.GraphNode
	x, y int
}

type graphLayout struct {
	nodes []placedNode
	// edges are SVG paths.
	edges         []string
	width, height int
}

// layOut positions the dependency graph. Each job goes one column to the right of its last upstream job, and near the row of its
// highest upstream job.
func layOut(nodes []app.GraphNode) graphLayout {
	var layout graphLayout
	placed := map[string]placedNode{}
	for column, layer := range layers(nodes) {
		highest := func(node app.GraphNode) int {
			y := layout.height
			for _, name := range node.After {
				if before, ok := placed[name]; ok {
					y = min(y, before.y)
				}
			}
			return y
		}
		slices.SortStableFunc(layer, func(a, b app.GraphNode) int { return highest(a) - highest(b) })
		y := graphMargin
		for _, node := range layer {
			if column > 0 {
				y = max(y, highest(node))
			}
			at := placedNode{GraphNode: node, x: graphMargin + column*columnStep, y: y}
			placed[node.Name] = at
			layout.add(at, placed)
			y += rowStep
		}
	}
	return layout
}

func (l *graphLayout) add(node placedNode, placed map[string]placedNode) {
	l.nodes = append(l.nodes, node)
	l.width, l.height = max(l.width, node.x+nodeWidth+graphMargin), max(l.height, node.y+nodeHeight+graphMargin)
	for _, name := range node.After {
		if before, ok := placed[name]; ok {
			x1, y1, x2, y2 := before.x+nodeWidth, before.y+nodeHeight/2, node.x-2, node.y+nodeHeight/2
			l.edges = append(l.edges, fmt.Sprintf("M%d %dC%d %d %d %d %d %d", x1, y1, x1+40, y1, x2-40, y2, x2, y2))
		}
	}
}

func layers(nodes []app.GraphNode) [][]app.GraphNode {
	var found [][]app.GraphNode
	for _, node := range nodes {
		for len(found) <= node.Depth {
			found = append(found, nil)
		}
		found[node.Depth] = append(found[node.Depth], node)
	}
	return found
}

func (n placedNode) state(ctx context.Context) (Tone, string) {
	if n.LastRunID == 0 {
		return RunStatus(ctx, nil)
	}
	return RunStatus(ctx, &models.Run{Status: n.Status})
}

// shortened cuts a name to the width of a graph node. A Chinese character counts as two characters wide.
func shortened(name string) string {
	places := 0
	for i, r := range name {
		places++
		if width.LookupRune(r).Kind() == width.EastAsianWide {
			places++
		}
		if places > 22 {
			return name[:i] + "…"
		}
	}
	return name
}
