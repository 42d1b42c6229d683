//! An `.xlsx` or `.xlsm` file as a package of parts (ECMA-376, part 2), and the sheets in it.
//!
//! Every error completes the sentence "cannot read `x.xlsx`: ...". Links to other files are never followed.

use crate::archive::Archive;
use crate::xml::Xml;

#[derive(Clone, Debug)]
pub struct Package<'a> {
    pub(crate) archive: Archive<'a>,
    workbook: String,
    relations: Vec<Relation>,
    sheets: Vec<Sheet>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sheet {
    pub name: String,
    /// Such as `xl/worksheets/sheet1.xml`. Empty for an old macro module, which has no part.
    pub part: String,
    pub is_hidden: bool,
    /// False for a chart, a dialog or a macro sheet.
    pub has_cells: bool,
}

#[derive(Clone, Debug)]
struct Relation {
    id: String,
    /// The last word of its type.
    kind: String,
    part: String,
}

impl<'a> Package<'a> {
    /// Refuses a file that is cut short, encrypted, in another format, or past the limits, before unpacking it.
    pub fn open(bytes: &'a [u8]) -> Result<Self, String> {
        Package::of(Archive::open(bytes)?)
    }

    pub(crate) fn of(archive: Archive<'a>) -> Result<Self, String> {
        if archive.has("content.xml") {
            return Err("it is an OpenDocument file; save it as `.xlsx`".to_string());
        }
        let no_workbook = || "it is a zip file with no workbook in it".to_string();
        let main = relations(&archive, "")?.into_iter().find(|relation| relation.kind == "officeDocument");
        let workbook = main.ok_or_else(no_workbook)?.part;
        if workbook.ends_with(".bin") {
            return Err("it is in the binary `.xlsb` format; save it as `.xlsx`".to_string());
        }
        let relations = relations(&archive, &workbook)?;
        let text = archive.text(&workbook)?;
        let (mut xml, root) = Xml::open(&workbook, &text)?;
        if root.name() != "workbook" {
            return Err(no_workbook());
        }
        let by_id: std::collections::BTreeMap<_, _> = relations.iter().map(|each| (&each.id[..], each)).collect();
        let mut sheets = Vec::new();
        while let Some(list) = xml.child(&root)? {
            while list.name() == "sheets"
                && let Some(tag) = xml.child(&list)?
            {
                let relation = tag.get("id").and_then(|id| by_id.get(&*id).copied());
                sheets.push(Sheet {
                    name: unescaped(&tag.get("name").unwrap_or_default()),
                    part: relation.map(|relation| relation.part.clone()).unwrap_or_default(),
                    is_hidden: tag.get("state").is_some_and(|state| state != "visible"),
                    has_cells: relation.is_some_and(|relation| relation.kind == "worksheet"),
                });
            }
        }
        Ok(Package { archive, workbook: workbook.clone(), relations, sheets })
    }

    /// All sheets in the workbook's order, so a defined name's `localSheetId` is an index here.
    pub fn sheets(&self) -> &[Sheet] {
        &self.sheets
    }

    /// In any letter case, as in Excel.
    pub fn sheet(&self, name: &str) -> Option<&Sheet> {
        let loosely = || self.sheets.iter().find(|sheet| sheet.name.to_lowercase() == name.to_lowercase());
        self.sheets.iter().find(|sheet| sheet.name == name).or_else(loosely)
    }

    /// Nearly always `xl/workbook.xml`.
    pub fn workbook_part(&self) -> &str {
        &self.workbook
    }

    /// The workbook's part of one kind, such as `sharedStrings`, `styles` or `vbaProject`.
    pub fn related_part(&self, kind: &str) -> Option<&str> {
        let relation = self.relations.iter().find(|relation| relation.kind == kind)?;
        Some(relation.part.as_str()).filter(|part| self.has(part))
    }

    /// The parts of one kind that belong to another, such as each `table` of a sheet.
    pub fn parts_of(&self, owner: &str, kind: &str) -> Result<Vec<String>, String> {
        let relations = relations(&self.archive, owner)?.into_iter();
        Ok(relations.filter(|relation| relation.kind == kind).map(|relation| relation.part).collect())
    }

    pub fn has(&self, part: &str) -> bool {
        self.archive.has(part)
    }

    pub fn bytes(&self, part: &str) -> Result<Vec<u8>, String> {
        self.archive.bytes(part)
    }

    pub fn text(&self, part: &str) -> Result<String, String> {
        self.archive.text(part)
    }
}

/// What the part `owner` refers to inside the package. The package itself has the empty name.
fn relations(archive: &Archive<'_>, owner: &str) -> Result<Vec<Relation>, String> {
    let (folder, file) = owner.rsplit_once('/').unwrap_or(("", owner));
    let part = format!("{folder}/_rels/{file}.rels");
    if !archive.has(&part) {
        return Ok(Vec::new());
    }
    let text = archive.text(&part)?;
    let (mut xml, root) = Xml::open(&part, &text)?;
    let mut relations = Vec::new();
    while let Some(tag) = xml.child(&root)? {
        let [id, kind, target, mode] =
            ["Id", "Type", "Target", "TargetMode"].map(|name| tag.get(name).unwrap_or_default());
        if mode != "External" {
            let kind = kind.rsplit('/').next().unwrap_or_default().to_string();
            relations.push(Relation { id: id.into(), kind, part: resolved(folder, &target) });
        }
    }
    Ok(relations)
}

fn resolved(folder: &str, target: &str) -> String {
    let start = if target.starts_with('/') { "" } else { folder };
    let mut path = Vec::new();
    for step in start.split('/').chain(target.split(['/', '\\'])) {
        match step {
            "" | "." => {}
            ".." => _ = path.pop(),
            name => path.push(name),
        }
    }
    path.join("/")
}

/// Reads Excel's own codes for letters that XML cannot hold, such as `_x000D_`.
pub fn unescaped(text: &str) -> String {
    let (mut plain, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(at) = rest.find("_x") {
        let digits = rest.get(at + 2..at + 7).and_then(|code| code.strip_suffix('_'));
        let digits = digits.filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
        let letter = digits.and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?));
        plain += &rest[..at];
        plain.push(letter.unwrap_or('_'));
        rest = &rest[at + if letter.is_some() { 7 } else { 1 }..];
    }
    plain + rest
}
