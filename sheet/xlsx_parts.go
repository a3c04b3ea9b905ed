package sheet

import (
	"fmt"
	"strings"
)

const (
	xmlDeclaration = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	schemas        = "http://schemas.openxmlformats.org/"
	mainSpace      = `xmlns="` + schemas + `spreadsheetml/2006/main"`
	relations      = schemas + "officeDocument/2006/relationships"
	relationsStart = `<Relationships xmlns="` + schemas + `package/2006/relationships">`
	mediaType      = "application/vnd.openxmlformats-officedocument.spreadsheetml."

	// sheetStart opens a worksheet. It freezes the heading row, and makes the columns wide enough for a date and time.
	sheetStart = xmlDeclaration + `<worksheet ` + mainSpace + `><sheetViews><sheetView workbookViewId="0">` +
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>` +
		`<sheetFormatPr defaultColWidth="21" defaultRowHeight="15"/><sheetData>`
)

// The cell styles. Each is an index into the cellXfs list of the styles constant.
const (
	styleGeneral   = "0"
	styleText      = "1" // the format "@" keeps text from becoming a formula when it is edited
	styleHeading   = "2"
	styleWhole     = "3"
	styleDate      = "4"
	styleDateTime  = "5"
	styleContinued = "6" // yellow, for long text that continues in other cells
)

const styles = `<styleSheet ` + mainSpace + `>` +
	`<numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy-mm-dd"/><numFmt numFmtId="165" formatCode="yyyy-mm-dd hh:mm:ss"/></numFmts>` +
	`<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>` +
	`<fills count="3"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>` +
	`<fill><patternFill patternType="solid"><fgColor rgb="FFFFF2CC"/></patternFill></fill></fills>` +
	`<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>` +
	`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>` +
	`<cellXfs count="7"><xf numFmtId="0"/><xf numFmtId="49" applyNumberFormat="1"/><xf numFmtId="49" fontId="1" applyFont="1"/>` +
	`<xf numFmtId="1" applyNumberFormat="1"/><xf numFmtId="164" applyNumberFormat="1"/><xf numFmtId="165" applyNumberFormat="1"/>` +
	`<xf numFmtId="49" fillId="2" applyFill="1"/></cellXfs>` +
	`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`

type part struct{ name, content string }

// packageParts returns the files that an xlsx archive needs besides its worksheets: styles, the sheet list, relationships and
// content types.
func packageParts(sheets int) []part {
	perSheet := func(format string) string {
		var out strings.Builder
		for n := range sheets {
			fmt.Fprintf(&out, format, n+1)
		}
		return out.String()
	}
	return []part{
		{"xl/styles.xml", styles},
		{"xl/workbook.xml", `<workbook ` + mainSpace + ` xmlns:r="` + relations + `"><bookViews><workbookView/></bookViews><sheets>` +
			perSheet(`<sheet name="Sheet%[1]d" sheetId="%[1]d" r:id="rId%[1]d"/>`) + `</sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", relationsStart +
			perSheet(`<Relationship Id="rId%[1]d" Type="`+relations+`/worksheet" Target="worksheets/sheet%[1]d.xml"/>`) +
			`<Relationship Id="rId0" Type="` + relations + `/styles" Target="styles.xml"/></Relationships>`},
		{"_rels/.rels", relationsStart +
			`<Relationship Id="rId1" Type="` + relations + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
		{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Default Extension="xml" ContentType="application/xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + mediaType + `sheet.main+xml"/>` +
			`<Override PartName="/xl/styles.xml" ContentType="` + mediaType + `styles+xml"/>` +
			perSheet(`<Override PartName="/xl/worksheets/sheet%d.xml" ContentType="`+mediaType+`worksheet+xml"/>`) + `</Types>`},
	}
}
