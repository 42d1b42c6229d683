//! A seat that a person plays. They are shown what the language says that seat may see, and nothing else.

use std::collections::BTreeMap;

use minmaxer_answers::{Event, Named, Prompt, Value, build};
use minmaxer_game::Branch;
use minmaxer_ir::{SeenBy, SiteKind};
use serde_json::Value as Json;

use super::{Ask, Playing, matching};
use crate::options::Person;

const MOST_LISTED: u64 = 200;

pub(super) struct Human<'a> {
    person: &'a Person,
    has_secrets: bool,
    /// For each seat, how many events it has been told of.
    told: BTreeMap<usize, usize>,
    /// The events that are secret choices.
    secret: Vec<usize>,
}

impl<'a> Human<'a> {
    pub fn new(person: &'a Person, has_secrets: bool) -> Self {
        Human { person, has_secrets, told: BTreeMap::new(), secret: Vec::new() }
    }

    /// Is shown every choice, anyone's, just before it is taken.
    pub fn watch(&mut self, playing: &Playing<'_>, ask: &Ask<'_>) {
        if let SiteKind::Choice { is_secret: true, .. } = ask.site.kind {
            self.secret.push(playing.play.events.len());
        }
    }

    /// `None` if the person has left.
    pub fn choose<'r>(&mut self, playing: &mut Playing<'r>, ask: &Ask<'r>) -> Option<Branch> {
        let count = playing.branches.count();
        let is_abridged = count > MOST_LISTED || playing.branches.interval().is_some();
        let listed: Vec<u64> = if is_abridged { vec![0, count - 1] } else { (0..count).collect() };
        let branches: Vec<Branch> = listed.into_iter().map(|index| playing.branches.get(index)).collect();
        let mut prompt = build!(Prompt {
            seat: ask.seat,
            players: playing.play.players,
            decision: ask.name.clone(),
            news: self.news(&playing.play.events, ask.seat),
            view: self.view(playing, ask),
            options: branches.iter().map(|&branch| playing.value_of(ask, branch).unwrap_or(Value::None)).collect(),
            is_abridged,
            misread: None,
        });
        loop {
            let reply = (self.person.0)(&prompt)?;
            let reply = reply.trim();
            let by_name = named(&prompt, reply).map(|place| branches[place]);
            let json = || serde_json::from_str(reply).unwrap_or_else(|_| Json::from(reply));
            if let Some(branch) = by_name.or_else(|| matching::find(playing, ask, &json())) {
                return Some(branch);
            }
            prompt.misread = Some(reply.to_string());
        }
    }

    #[warn(clippy::wildcard_enum_match_arm)]
    fn news(&mut self, events: &[Event], viewer: usize) -> Vec<Event> {
        let first = self.told.insert(viewer, events.len()).unwrap_or(0);
        let is_seen = |(number, event): &(usize, &Event)| match event {
            Event::Row(_) => false,
            Event::Choice { seat, .. } => *seat == viewer || self.secret.binary_search(number).is_err(),
            Event::Reveal { seat, .. } => seat.is_none_or(|seat| seat == viewer),
            Event::Luck { .. } | Event::Note(_) => !self.has_secrets,
            _ => unreachable!(),
        };
        events.iter().enumerate().skip(first).filter(is_seen).map(|(_, event)| event.clone()).collect()
    }

    fn view(&self, playing: &Playing<'_>, ask: &Ask<'_>) -> Vec<Named> {
        let (SiteKind::Choice { scope, .. }, machine) = (&ask.site.kind, &playing.machine) else { return Vec::new() };
        let mut view = Vec::new();
        for named in scope {
            let value = machine.value(&named.value);
            match (named.seen_by, value) {
                (SeenBy::Unnoticed, _) if self.has_secrets => {}
                (SeenBy::Everyone | SeenBy::Unnoticed, value) => view.push((named.name.clone(), value)),
                (SeenBy::Seat(seat), value) if machine.read(seat) == ask.seat as i64 => {
                    view.push((named.name.clone(), value));
                }
                (SeenBy::OwnEntry, Value::Array(entries)) => {
                    for ((_, entry), seat) in entries.into_iter().zip(1..) {
                        let name = format!("{}[{seat}]", named.name);
                        if seat == ask.seat { view.push((name, entry)) } else { view.extend(sizes(&name, &entry)) }
                    }
                }
                (_, secret) => view.extend(sizes(&named.name, &secret)),
            }
        }
        view
    }
}

pub(crate) fn sizes(name: &str, secret: &Value) -> Vec<Named> {
    let size = |(name, part): (String, &Value)| match part {
        Value::Bag(items) => Some((format!("len({name})"), Value::Whole(items.len() as i64))),
        _ => None,
    };
    secret.spread(name).into_iter().filter_map(size).collect()
}

/// An option by its name, by the start of it if no other has that, or by its place where options are not numbers.
fn named(prompt: &Prompt, reply: &str) -> Option<usize> {
    let plain = |text: &str| text.to_lowercase().replace([' ', '_', '(', ')'], "");
    let (wanted, options) = (plain(reply), &prompt.options);
    let names = |option: &Value| [plain(&option.to_string()), plain(&option.key())];
    let by_place = || {
        let place = reply.parse::<usize>().ok()?.checked_sub(1)?;
        (place < options.len() && prompt.is_numbered()).then_some(place)
    };
    let by_start = || {
        let starts = |place: &usize| names(&options[*place]).iter().any(|name| name.starts_with(&wanted));
        let mut places = (0..options.len()).filter(starts);
        let is_word = wanted.starts_with(char::is_alphabetic) && !prompt.is_abridged;
        places.next().filter(|_| is_word && places.next().is_none())
    };
    by_place().or_else(|| options.iter().position(|option| names(option).contains(&wanted))).or_else(by_start)
}
