//! The XML of a part as a flat run of tags. Names are compared without their prefixes.

use std::borrow::Cow;

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

pub(super) enum Tag<'a> {
    Open(&'a str, Attributes<'a>),
    /// With the text since the tag before it.
    Close(&'a str, &'a str),
}

#[derive(Clone, Copy)]
pub(super) struct Attributes<'a>(&'a BytesStart<'a>);

pub(super) fn walk(part: &str, xml: &str, mut see: impl FnMut(Tag<'_>) -> Result<(), String>) -> Result<(), String> {
    let damaged = |why: &dyn std::fmt::Display| format!("its part `{part}` is damaged: {why}");
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut text, mut depth) = (String::new(), 0);
    loop {
        match reader.read_event().map_err(|why| damaged(&why))? {
            Event::Start(start) => {
                see(Tag::Open(start.local_name().into_inner(), Attributes(&start)))?;
                text.clear();
                depth += 1;
            }
            Event::End(end) => {
                see(Tag::Close(end.local_name().into_inner(), &text))?;
                text.clear();
                depth -= 1;
            }
            Event::Text(more) => text += &more.xml10_content(),
            Event::CData(more) => text += &more.xml10_content(),
            Event::GeneralRef(name) => match (name.resolve_char_ref(), resolve_xml_entity(&name)) {
                (Ok(Some(letter)), _) => text.push(letter),
                (_, Some(more)) => text += more,
                _ => return Err(damaged(&"it holds an unknown `&` code")),
            },
            Event::Eof if depth > 0 => return Err(damaged(&"it stops short")),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

impl<'a> Attributes<'a> {
    pub fn get(self, name: &str) -> Option<Cow<'a, str>> {
        let mut attributes = self.0.attributes();
        let mut attributes = attributes.with_checks(false).map_while(Result::ok);
        attributes
            .find(|each| each.key.local_name().into_inner() == name)?
            .normalized_value(XmlVersion::Implicit1_0)
            .ok()
    }

    pub fn text(self, name: &str) -> String {
        self.get(name).unwrap_or_default().into_owned()
    }

    pub fn number(self, name: &str) -> Option<u32> {
        self.get(name)?.trim().parse().ok()
    }

    pub fn is_set(self, name: &str) -> bool {
        matches!(self.get(name).as_deref(), Some("1" | "true"))
    }
}
