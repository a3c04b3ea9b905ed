package spec

import "github.com/maxsync/maxsync/i18n"

// These types implement i18n.Choice, so that a message about one of their values shows the console's label for it, not the YAML
// value.

// Setting implements i18n.Choice.
func (m Mode) Setting() i18n.Setting { return i18n.ChoiceOf("mode", m) }

// Setting implements i18n.Choice.
func (d Deletes) Setting() i18n.Setting { return i18n.ChoiceOf("deletes", d) }

// Setting implements i18n.Choice.
func (u Unit) Setting() i18n.Setting { return i18n.ChoiceOf("created.unit", u) }

// Setting implements i18n.Choice.
func (f FormatType) Setting() i18n.Setting { return i18n.ChoiceOf("source.format.type", f) }

// Setting implements i18n.Choice.
func (m TLSMode) Setting() i18n.Setting { return i18n.ChoiceOf("tls", m) }

// Setting implements i18n.Choice.
func (m Mask) Setting() i18n.Setting { return i18n.ChoiceOf("source.mask", m) }
