//! More columns for a policy's table, where two rows would look the same and take different options.
//!
//! A policy may go by more than the variables: which line asks, what is on offer, or what a player saw earlier. Each of
//! those is a *clue*, and a decision keeps only the clues that its rows need.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use minmaxer_answers::{Member, Named, Situation, Value};
use minmaxer_game::Branches;
use minmaxer_ir::{Event, Machine, PauseStmt, Program, SeenBy, SiteKind};

use crate::play::sizes;

/// Of the choices and rolls before a row, and of the options on offer.
const MOST_TOLD: usize = 16;
/// A larger table gets no clues from the past, which take the most room.
const MOST_ROWS_WITH_A_PAST: usize = 20_000;

/// The last steps of a play, the latest first.
#[derive(Clone, Default)]
pub(super) struct Past {
    room: usize,
    /// With no secrets, each option and outcome.
    steps: VecDeque<Value>,
    /// With secrets, what each seat saw at each choice.
    views: VecDeque<Rc<[Vec<Named>]>>,
}

impl Past {
    pub fn for_rows(rows: usize) -> Past {
        Past { room: if rows > MOST_ROWS_WITH_A_PAST { 0 } else { MOST_TOLD }, ..Past::default() }
    }

    pub fn note_step(&mut self, value: Value) {
        self.steps.push_front(value);
        self.steps.truncate(self.room);
    }

    pub fn note_views(&mut self, view: impl Fn(usize) -> Vec<Named>, players: usize) {
        if self.room > 0 {
            self.views.push_front((1..=players).map(view).collect());
            self.views.truncate(self.room);
        }
    }
}

/// Those that are the easiest to go by come first.
pub(super) fn at(
    program: &Program,
    machine: &mut Machine<'_>,
    (pause, offered): (&PauseStmt, &Branches),
    past: &Past,
) -> Vec<Named> {
    let (site, seat) = (pause.site.0 as usize, machine.read(pause.player) as usize);
    let SiteKind::Choice { name, scope, .. } = &program.sites[site].kind else { return Vec::new() };
    let is_same = |kind: &SiteKind| matches!(kind, SiteKind::Choice { name: other, .. } if other == name);
    let place = program.sites[..=site].iter().filter(|site| is_same(&site.kind)).count();
    let mut clues = vec![("place in rules".to_string(), Value::Whole(place as i64))];
    for secret in scope.iter().filter(|own| !matches!(own.seen_by, SeenBy::Everyone | SeenBy::Unnoticed)) {
        clues.extend(sizes(&secret.name, &machine.value(&secret.value)));
    }
    let option = |branch| match &program.events[machine.preview(pause, branch)?.0 as usize] {
        Event::Taken(option) => Some(machine.value(option)),
        _ => None,
    };
    let options: Vec<Value> = offered.iter().take(MOST_TOLD).filter_map(option).collect();
    clues.push((
        "on offer".into(),
        listed(options.iter(), "", if offered.count() > MOST_TOLD as u64 { ", ..." } else { "" }),
    ));
    for (ago, views) in (1..).zip(&past.views) {
        let when = if ago == 1 { "1 choice ago".into() } else { format!("{ago} choices ago") };
        clues.extend(views[seat - 1].iter().map(|(name, value)| (format!("{name} {when}"), value.clone())));
    }
    let cut = if past.steps.len() == MOST_TOLD { "..., " } else { "" };
    clues.push(("for example after".into(), listed(past.steps.iter().rev(), cut, "")));
    clues
}

fn listed<'v>(values: impl Iterator<Item = &'v Value>, before: &str, after: &str) -> Value {
    let words = format!("{before}{}{after}", Vec::from_iter(values.map(Value::to_string)).join(", "));
    Value::Member(Member::Named { identifier: words.clone(), title: words })
}

pub(super) fn are_needed(rows: &[Situation]) -> bool {
    clashes(&Vec::from_iter(rows.iter().map(marks))) > 0
}

/// Starts with all clues, and drops from the last each one without which no more rows clash.
pub(super) fn add(rows: &mut [Situation], mut clues: Vec<Vec<Named>>) {
    let mut decisions: BTreeMap<(usize, String), Vec<usize>> = BTreeMap::new();
    (0..rows.len())
        .for_each(|row| decisions.entry((rows[row].seat, rows[row].decision.clone())).or_default().push(row));
    for group in decisions.into_values() {
        // For each clue, its last place in any row, and what it adds to the look of each row that has it.
        let mut columns: BTreeMap<String, (usize, Vec<(usize, u64)>)> = BTreeMap::new();
        let mut marked = Vec::from_iter(group.iter().map(|&row| marks(&rows[row])));
        for (member, &row) in group.iter().enumerate() {
            for (place, clue) in clues[row].iter().enumerate() {
                let (column, mark) = (columns.entry(clue.0.clone()).or_default(), hash((&clue.0, clue.1.to_string())));
                column.0 = column.0.max(place);
                column.1.push((member, mark));
                marked[member].0 ^= mark;
            }
        }
        let (fewest, mut columns) = (clashes(&marked), Vec::from_iter(columns));
        columns.sort_by_key(|(_, (place, _))| std::cmp::Reverse(*place));
        let mut needed = HashSet::new();
        for (name, (_, cells)) in columns {
            let toggle = |marked: &mut [(u64, u64)]| cells.iter().for_each(|&(member, mark)| marked[member].0 ^= mark);
            toggle(&mut marked);
            if clashes(&marked) > fewest {
                toggle(&mut marked);
                needed.insert(name);
            }
        }
        for row in group {
            rows[row].known.extend(clues[row].drain(..).filter(|clue| needed.contains(&clue.0)));
        }
    }
}

/// Hashes of how a row looks, and of what it takes.
fn marks(row: &Situation) -> (u64, u64) {
    let known = Vec::from_iter(row.known.iter().map(|(name, value)| (name, value.to_string())));
    // Shares that differ by less than anyone would act on are the same.
    let takes =
        Vec::from_iter(row.options.iter().map(|own| (own.option.to_string(), (own.share * 100.0).round() as u64)));
    (hash((row.seat, &row.decision, known, &row.seen)), hash(takes))
}

/// How many rows look the same as one that takes something else.
fn clashes(marked: &[(u64, u64)]) -> usize {
    let mut takes: HashMap<u64, Option<u64>> = HashMap::new();
    for &(look, own) in marked {
        takes.entry(look).and_modify(|only| *only = only.filter(|&only| only == own)).or_insert(Some(own));
    }
    marked.iter().filter(|(look, _)| takes[look].is_none()).count()
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
