package maxcompute

import (
	"encoding/xml"
	"strings"
)

type property struct{ Name, Value string }

type projectReply struct {
	XMLName    xml.Name   `xml:"Project"`
	Properties []property `xml:"Properties>Property"`
}

// property returns a setting of the project, or "" if it has none.
func (p projectReply) property(name string) string {
	for _, setting := range p.Properties {
		if strings.EqualFold(setting.Name, name) {
			return setting.Value
		}
	}
	return ""
}

func (p projectReply) isOn(name string) bool { return strings.EqualFold(p.property(name), "true") }
