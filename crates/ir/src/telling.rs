//! What a program tells its reader: sites, events and complaints. Only the interpreter reads the values in them.

use std::cell::Cell;

use minmaxer_answers::Value;
use minmaxer_diagnostics::{Diagnostic, Span};

use crate::{FamilyId, Keys, Machine, Operand, Program, SlotId, Type};

/// Stands for a value in the text of a [`Phrase`].
pub const GAP: char = '\0';

/// A value of the language, where it lies.
#[derive(Clone, Debug)]
pub enum Shown {
    Scalar(Operand, Type),
    /// Value number `index` of those that lie side by side in `slots`, which has a slot for each leaf of the type.
    Place {
        slots: Vec<SlotId>,
        index: Operand,
        ty: Type,
    },
}

/// Text with a value for each [`GAP`].
#[derive(Clone, Debug, Default)]
pub struct Phrase {
    pub text: String,
    pub values: Vec<Shown>,
}

/// What to say when play goes wrong or meets a dead end.
#[derive(Clone, Debug)]
pub struct Complaint {
    pub span: Span,
    pub message: Phrase,
    /// The values involved, if the message does not give them.
    pub note: Option<Phrase>,
    pub hint: Option<&'static str>,
}

#[derive(Clone, Debug)]
pub enum Event {
    /// Follows each pause, with the option taken or the outcome.
    Taken(Shown),
    Row(Vec<(String, Shown)>),
    Note(Phrase),
    Reveal {
        value: Shown,
        to: Option<Operand>,
    },
    Measure(String, Shown),
    /// The first player's terms of the goal.
    Terms(Vec<Shown>),
    /// A statement of the rules is about to run. The compiler writes these only on request.
    Line(Span),
}

#[derive(Clone, Debug)]
pub struct SiteInfo {
    pub span: Span,
    pub kind: SiteKind,
}

#[derive(Clone, Debug)]
pub enum SiteKind {
    Choice {
        /// The decision without its keys: `army` for `army[horse]`.
        name: String,
        /// The decision with a gap for each key.
        decision: Phrase,
        /// The model's word for one time round, such as "turn".
        unit: Option<&'static str>,
        /// The type that the choice ranges over, if it names one.
        among: Option<FamilyId>,
        no_option: Box<Complaint>,
        is_secret: bool,
        /// What has a name here and in the callers. Empty unless the compiler was asked for it.
        scope: Vec<InScope>,
    },
    Luck {
        /// As the model writes it.
        roll: String,
        /// Whether it stands in a strategy.
        for_bots: bool,
    },
}

#[derive(Clone, Debug)]
pub struct InScope {
    pub name: String,
    pub value: Shown,
    pub seen_by: SeenBy,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SeenBy {
    Everyone,
    /// Or by nobody, where that is 0.
    Seat(Operand),
    /// Of an array keyed by `Player`.
    OwnEntry,
    /// A secret of which only the sizes of its bags are known.
    Nobody,
    /// A loop variable or a parameter, of which players learn nothing.
    Unnoticed,
}

/// A complaint shows this much of any one value.
const LONGEST_IN_COMPLAINT: usize = 200;

impl Machine<'_> {
    pub fn value(&self, shown: &Shown) -> Value {
        self.value_up_to(shown, usize::MAX)
    }

    /// With no more than so many items in all its bags, where one cell can stand for thousands.
    fn value_up_to(&self, shown: &Shown, most: usize) -> Value {
        match shown {
            Shown::Scalar(operand, ty) => self.scalar(self.read(*operand), ty),
            Shown::Place { slots, index, ty } => self.value_at(slots, self.read(*index) as usize, ty, &Cell::new(most)),
        }
    }

    /// The phrase with each gap filled by what `words` makes of its value.
    pub fn phrase(&self, phrase: &Phrase, words: impl Fn(Value) -> String) -> String {
        self.filled(phrase, |shown| words(self.value(shown)))
    }

    fn filled(&self, phrase: &Phrase, words: impl Fn(&Shown) -> String) -> String {
        let mut values = phrase.values.iter();
        let mut pieces = phrase.text.split(GAP);
        let mut text = pieces.next().unwrap_or_default().to_string();
        for piece in pieces {
            text.extend(values.next().map(&words));
            text.push_str(piece);
        }
        text
    }

    pub fn diagnostic(&self, complaint: &Complaint) -> Diagnostic {
        let brief = |shown: &Shown| {
            let words = self.value_up_to(shown, LONGEST_IN_COMPLAINT).to_string();
            match words.char_indices().nth(LONGEST_IN_COMPLAINT) {
                Some((end, _)) => format!("{} ...", &words[..end]),
                None => words,
            }
        };
        let mut diagnostic = Diagnostic::mistake(complaint.span, self.filled(&complaint.message, brief));
        diagnostic.notes.extend(complaint.note.iter().map(|note| self.filled(note, brief)));
        diagnostic.hint = complaint.hint.map(String::from);
        diagnostic
    }

    fn scalar(&self, bits: i64, ty: &Type) -> Value {
        self.names.scalar(bits, ty)
    }

    fn value_at(&self, slots: &[SlotId], index: usize, ty: &Type, room: &Cell<usize>) -> Value {
        let cell = |index: usize| self.cells(slots[0]).get(index).copied().unwrap_or(0);
        let key = |keys: Keys, offset: usize| self.scalar(keys.at(offset as i64), &keys.key_type());
        let copies = |keys: Keys| {
            let count = keys.count() as usize;
            let each = (0..count).map(|offset| (offset, cell(index * count + offset) as usize));
            let mut present: Vec<_> = each.filter(|&(_, copies)| copies > 0).collect();
            present.sort_by_key(|&(offset, _)| keys.at(offset as i64));
            present
                .into_iter()
                .flat_map(|(offset, copies)| {
                    let copies = copies.min(room.get());
                    room.set(room.get() - copies);
                    std::iter::repeat_n(key(keys, offset), copies)
                })
                .collect()
        };
        match ty {
            Type::Array(keys, item) => {
                let count = keys.count() as usize;
                let entry = |offset| (key(*keys, offset), self.value_at(slots, index * count + offset, item, room));
                Value::Array((0..count).map(entry).collect())
            }
            Type::Bag(keys) => Value::Bag(copies(*keys)),
            Type::Ranked { keys, descending, .. } => {
                let mut items: Vec<Value> = copies(*keys);
                if *descending {
                    items.reverse();
                }
                Value::List(items)
            }
            Type::List(item, capacity) => {
                let item = |offset| self.value_at(&slots[1..], index * *capacity as usize + offset, item, room);
                Value::List((0..cell(index) as usize).map(item).collect())
            }
            Type::Record(record) => {
                let mut rest = slots;
                let field = |(name, ty): &(String, Type)| {
                    let own;
                    (own, rest) = rest.split_at(ty.leaf_count());
                    (name.clone(), self.value_at(own, index, ty, room))
                };
                Value::Record(record.fields.iter().map(field).collect())
            }
            scalar => self.scalar(cell(index), scalar),
        }
    }
}

impl Program {
    /// The value that a cell of this type stands for.
    pub fn scalar(&self, bits: i64, ty: &Type) -> Value {
        match ty {
            Type::Truth => Value::Truth(bits != 0),
            Type::Whole => Value::Whole(bits),
            Type::Real => Value::Real(f64::from_bits(bits as u64) + 0.0),
            Type::Member(family) if bits > 0 => {
                let members = &self.families[family.index as usize].members;
                members.get(bits as usize - 1).cloned().map_or(Value::None, Value::Member)
            }
            _ => Value::None,
        }
    }
}
