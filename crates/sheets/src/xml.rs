//! Walks the XML of a workbook once, keeping the place of every tag, so that it can be edited as well as read.
//!
//! Names are compared without their prefixes. Entities that a document declares for itself are never expanded.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;

use quick_xml::escape::{escape, resolve_xml_entity};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

const DEEPEST: usize = 200;

pub(crate) struct Xml<'a> {
    reader: Reader<&'a [u8]>,
    part: &'a str,
    /// The length of a byte order mark, which the reader does not count.
    offset: usize,
    /// How many tags are open.
    depth: usize,
    /// Where the last step lies. The end of `<empty/>` takes no room.
    pub last: Range<usize>,
}

pub(crate) struct Tag<'a> {
    start: BytesStart<'a>,
    depth: usize,
    pub place: Range<usize>,
}

pub(crate) enum Step<'a> {
    Open(Tag<'a>),
    Text(Cow<'a, str>),
    Other,
}

impl<'a> Xml<'a> {
    /// The walker, and the outermost tag.
    pub fn open(part: &'a str, text: &'a str) -> Result<(Self, Tag<'a>), String> {
        let unmarked = text.trim_start_matches('\u{feff}');
        let mut reader = Reader::from_str(unmarked);
        reader.config_mut().expand_empty_elements = true;
        let mut xml = Xml { reader, part, offset: text.len() - unmarked.len(), depth: 0, last: 0..0 };
        loop {
            if let Step::Open(root) = xml.step()? {
                return Ok((xml, root));
            }
        }
    }

    /// The next tag directly inside `parent`.
    pub fn child(&mut self, parent: &Tag<'_>) -> Result<Option<Tag<'a>>, String> {
        while let Some(tag) = self.descendant(parent)? {
            if tag.depth == parent.depth + 1 {
                return Ok(Some(tag));
            }
        }
        Ok(None)
    }

    /// The next tag inside `parent`, however deep.
    pub fn descendant(&mut self, parent: &Tag<'_>) -> Result<Option<Tag<'a>>, String> {
        while let Some(step) = self.step_inside(parent)? {
            if let Step::Open(tag) = step {
                return Ok(Some(tag));
            }
        }
        Ok(None)
    }

    /// All the text that is left in `tag`.
    pub fn text(&mut self, tag: &Tag<'_>) -> Result<Cow<'a, str>, String> {
        let mut all = Cow::Borrowed("");
        while let Some(step) = self.step_inside(tag)? {
            match step {
                Step::Text(text) if all.is_empty() => all = text,
                Step::Text(text) => all.to_mut().push_str(&text),
                _ => {}
            }
        }
        Ok(all)
    }

    /// Goes to the end of `tag`, and gives the place of the whole element.
    pub fn finish(&mut self, tag: &Tag<'_>) -> Result<Range<usize>, String> {
        while self.step_inside(tag)?.is_some() {}
        Ok(tag.place.start..self.last.end)
    }

    pub fn step_inside(&mut self, parent: &Tag<'_>) -> Result<Option<Step<'a>>, String> {
        if self.depth < parent.depth { Ok(None) } else { self.step().map(Some) }
    }

    fn step(&mut self) -> Result<Step<'a>, String> {
        let start = self.offset + self.reader.buffer_position() as usize;
        let event = self.reader.read_event().map_err(|why| self.damaged(why))?;
        self.last = start..self.offset + self.reader.buffer_position() as usize;
        Ok(match event {
            Event::Start(_) if self.depth >= DEEPEST => return Err(self.damaged("its tags nest too deeply")),
            Event::Start(start) => {
                self.depth += 1;
                Step::Open(Tag { start, depth: self.depth, place: self.last.clone() })
            }
            Event::End(_) => {
                self.depth = self.depth.saturating_sub(1);
                Step::Other
            }
            Event::Text(text) => Step::Text(text.xml10_content()),
            Event::CData(text) => Step::Text(text.xml10_content()),
            Event::GeneralRef(name) => match (name.resolve_char_ref(), resolve_xml_entity(&name)) {
                (Ok(Some(letter)), _) => Step::Text(letter.to_string().into()),
                (_, Some(text)) => Step::Text(text.into()),
                _ => return Err(self.damaged("it holds an unknown `&` code")),
            },
            Event::Eof => return Err(self.damaged("it stops short")),
            _ => Step::Other,
        })
    }

    pub fn damaged(&self, why: impl Display) -> String {
        format!("its part `{}` is damaged: {why}", self.part)
    }
}

impl Tag<'_> {
    pub fn name(&self) -> &str {
        self.start.local_name().into_inner()
    }

    /// Such as `x:`, or nothing.
    pub fn prefix(&self) -> &str {
        let whole = self.start.name().into_inner();
        &whole[..whole.len() - self.name().len()]
    }

    /// The value of the first attribute of this name. A name with a prefix must match in full.
    pub fn get(&self, name: &str) -> Option<Cow<'_, str>> {
        let mut attributes = self.start.attributes();
        let mut attributes = attributes.with_checks(false).map_while(Result::ok);
        let found = attributes.find(|each| each.key.0 == name || each.key.local_name().into_inner() == name)?;
        found.normalized_value(XmlVersion::Implicit1_0).ok()
    }

    pub fn number(&self, name: &str) -> Option<u32> {
        self.get(name)?.trim().parse().ok()
    }

    pub fn is_set(&self, name: &str) -> bool {
        matches!(self.get(name).as_deref(), Some("1" | "true"))
    }

    /// The tag up to its closing `>` or `/>`, without the attributes named in `dropped` and with those in `added`.
    pub fn rewritten(&self, dropped: &[&str], added: &[(&str, &str)]) -> String {
        let mut text = format!("<{}", self.start.name().into_inner());
        for attribute in self.start.attributes().with_checks(false).map_while(Result::ok) {
            if !dropped.contains(&attribute.key.local_name().into_inner()) {
                text += &format!(" {}=\"{}\"", attribute.key.0, attribute.value.replace('"', "&quot;"));
            }
        }
        for (name, value) in added {
            text += &format!(" {name}=\"{}\"", escape(*value));
        }
        text
    }
}

/// `text` with each place replaced. The places do not overlap, and insertions at one place keep their order.
pub(crate) fn edited(text: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(place, _)| (place.start, place.end));
    let (mut result, mut at) = (String::with_capacity(text.len()), 0);
    for (place, new) in edits {
        result += &text[at..place.start];
        result += &new;
        at = place.end;
    }
    result + &text[at..]
}
