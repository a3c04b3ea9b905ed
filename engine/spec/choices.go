package spec

import "github.com/maxsync/maxsync/i18n"

// These types are i18n.Choices, so a sentence that takes one shows a page's reader the label of its option.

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
