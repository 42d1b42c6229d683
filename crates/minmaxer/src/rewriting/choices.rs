//! Narrows a program's choices: one option is forbidden, or options must first be taken in a given order.

use minmaxer_answers::{Named, Value};
use minmaxer_game::RELATIVE_ALLOWANCE;
use minmaxer_ir::{
    Block, Event, GAP, Kind, Op, Operand, PauseStmt, Phrase, Program, Range, Shown, SiteKind, Stmt, Type, visit,
};

use super::cells::scalar;
use super::goals::at_least_and_at_most;
use super::{Writer, each_block};

/// Among more numbers or members than this, no one of them is an option that a designer would think of cutting.
pub(crate) const MOST_NUMBERS: i64 = 12;
const MOST_MEMBERS: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Forbidden {
    /// With its keys, or without them for every key.
    pub decision: String,
    pub option: Value,
    /// Whether it stays open to the other seats.
    pub is_for_first_seat: bool,
}

/// A choice among truths, numbers or members. All but reals are their own codes.
struct Plain {
    name: String,
    decision: Phrase,
    ty: Type,
    /// Holds the option once it is told.
    taken: Operand,
}

/// For each site. `None` for a roll, and for any other choice.
fn plain_choices(program: &Program) -> Vec<Option<Plain>> {
    let (mut all, mut latest) = (Vec::from_iter(program.sites.iter().map(|_| None)), None);
    visit(&program.body, &mut |stmt| match stmt {
        Stmt::Pause(pause) => latest = Some(pause.site.0 as usize),
        Stmt::Emit(event) => {
            if let Event::Taken(shown) = &program.events[event.0 as usize]
                && let Some(site) = latest.take()
                && let Shown::Scalar(taken, ty @ (Type::Truth | Type::Whole | Type::Real | Type::Member(_))) = shown
                && let SiteKind::Choice { name, decision, .. } = &program.sites[site].kind
            {
                all[site] =
                    Some(Plain { name: name.clone(), decision: decision.clone(), ty: ty.clone(), taken: *taken });
            }
        }
        _ => {}
    });
    all
}

/// Each decision, without its keys, with each of its options, where those are few and known before play.
pub(crate) fn listed_options(program: &Program) -> Vec<Named> {
    let (choices, mut all) = (plain_choices(program), Vec::new());
    visit(&program.body, &mut |stmt| {
        let Stmt::Pause(pause) = stmt else { return };
        let Some(choice) = &choices[pause.site.0 as usize] else { return };
        let options: Vec<Value> = match &choice.ty {
            Type::Truth => vec![Value::Truth(true), Value::Truth(false)],
            Type::Member(family) if family.count as usize <= MOST_MEMBERS => {
                program.families[family.index as usize].members.iter().cloned().map(Value::Member).collect()
            }
            Type::Whole => match pause.offers[..] {
                [Stmt::OfferSpan { first: Operand::Whole(first), count: Operand::Whole(count @ ..=MOST_NUMBERS) }] => {
                    (0..count).map(|offset| Value::Whole(first + offset)).collect()
                }
                _ => Vec::new(),
            },
            _ => Vec::new(),
        };
        let named = options.into_iter().map(|option| (choice.name.clone(), option));
        let new: Vec<Named> = named.filter(|named| !all.contains(named)).collect();
        all.extend(new);
    });
    all
}

impl Forbidden {
    /// Where a dead end would be a mistake, the option stays if it is the only one.
    pub fn applied(&self, mut program: Program) -> Program {
        let (choices, may_strand) = (plain_choices(&program), program.players == 1 && !program.has_luck());
        let mut body = std::mem::take(&mut program.body);
        each_block(&mut body, &mut |block| {
            for stmt in block {
                if let Stmt::Pause(pause) = stmt
                    && let Some(choice) = &choices[pause.site.0 as usize]
                {
                    self.narrow(&mut program, pause, choice, may_strand);
                }
            }
        });
        Program { body, ..program }
    }

    fn narrow(&self, program: &mut Program, pause: &mut PauseStmt, choice: &Plain, may_strand: bool) -> Option<()> {
        let banned = scalar(program, &self.option, &choice.ty).filter(|_| choice.ty != Type::Real)? as i64;
        let mut writer = Writer::new(program);
        let mut applies =
            if self.decision == choice.name { Operand::ONE } else { is_decision(&mut writer, choice, &self.decision)? };
        if self.is_for_first_seat {
            let is_first = writer.op(Op::Equal, pause.player, 1);
            applies = writer.op(Op::Min, applies, is_first);
        }
        let [was_offered, has_others] = [(); 2].map(|()| writer.program.add_slot(Kind::Whole, None, Range::TRUTH));
        writer.out.extend([was_offered, has_others].map(|slot| Stmt::copy(slot, Operand::ZERO)));
        let (mut offers, weight) = (std::mem::take(&mut pause.offers), Operand::Real(1.0));
        // A strategy leaves its choice one option. If that is the forbidden one, the choice is left to chance.
        if let [Stmt::If { test, yes, no }] = &mut offers[..]
            && let ([Stmt::OfferSpan { first, count: Operand::Whole(1) }], false) = (&yes[..], no.is_empty())
        {
            let is_it = writer.op(Op::Equal, *first, banned);
            let is_refused = writer.op(Op::Min, is_it, applies);
            *test = writer.op(Op::Less, is_refused, *test);
        }
        let guarded = |writer: &mut Writer<'_>, code: Operand| {
            let is_it = writer.op(Op::Equal, code, banned);
            let test = writer.op(Op::Min, is_it, applies);
            let no = vec![Stmt::Offer { code, weight }, Stmt::copy(has_others, Operand::ONE)];
            writer.out.push(Stmt::If { test, yes: vec![Stmt::copy(was_offered, Operand::ONE)], no });
        };
        each_block(&mut offers, &mut |block| {
            let mut own = Writer::new(writer.program);
            for stmt in std::mem::take(block) {
                match stmt {
                    Stmt::Offer { code, .. } => guarded(&mut own, code),
                    Stmt::OfferSpan { first, count } => {
                        let end = own.op(Op::Add, first, count);
                        let last = own.op(Op::Subtract, end, 1);
                        let counter = own.program.add_slot(Kind::Whole, None, Range::ANY);
                        let mut each = Writer::new(own.program);
                        guarded(&mut each, counter.into());
                        let body = each.out;
                        own.out.push(Stmt::For { counter, first, last, body, complaint: None });
                    }
                    other => own.out.push(other),
                }
            }
            *block = own.out;
        });
        writer.out.append(&mut offers);
        if !may_strand {
            let test = writer.op(Op::Less, has_others, was_offered);
            writer.out.push(Stmt::If {
                test,
                yes: vec![Stmt::Offer { code: banned.into(), weight }],
                no: Block::new(),
            });
        }
        pause.offers = writer.out;
        Some(())
    }
}

/// The program that allows only plans which take just these options, first in this order. `None` unless all its
/// choices are plain.
pub(crate) fn in_order(source: &Program, order: &[Named]) -> Option<Program> {
    let (mut program, choices) = (source.clone(), plain_choices(source));
    let taken = program.add_slot(Kind::Whole, None, Range(0, order.len() as i64));
    let (mut body, mut is_plain) = (std::mem::take(&mut program.body), true);
    each_block(&mut body, &mut |block| {
        let (mut writer, mut latest) = (Writer::new(&mut program), None);
        for stmt in std::mem::take(block) {
            let is_event = matches!(stmt, Stmt::Emit(_));
            if let Stmt::Pause(pause) = &stmt {
                latest = Some(&choices[pause.site.0 as usize]);
            }
            writer.out.push(stmt);
            let Some(choice) = latest.take_if(|_| is_event) else { continue };
            let Some(choice) = choice else {
                is_plain = false;
                continue;
            };
            // The option's place in the order, from 1. It may be the next one, or any before that.
            let mut place = Operand::ZERO;
            for ((decision, option), number) in order.iter().zip(1_i64..) {
                let Some(option) = scalar(writer.program, option, &choice.ty) else { continue };
                let Some(is_here) = is_decision(&mut writer, choice, decision) else { continue };
                let [at_least, at_most] = at_least_and_at_most(&mut writer, choice.taken, option, RELATIVE_ALLOWANCE);
                let is_option = writer.op(Op::Min, at_least, at_most);
                let is_both = writer.op(Op::Min, is_here, is_option);
                let own = writer.op(Op::Multiply, is_both, number);
                place = writer.op(Op::Max, place, own);
            }
            let next = writer.op(Op::Add, taken, 1);
            for holds in [writer.op(Op::Less, 0, place), writer.op(Op::AtMost, place, next)] {
                writer.require(holds);
            }
            writer.out.push(Stmt::Set { to: taken, op: Op::Max, a: taken.into(), b: place, complaint: None });
        }
        is_plain &= latest.is_none();
        *block = writer.out;
    });
    let mut writer = Writer::new(&mut program);
    let has_all = writer.op(Op::Equal, taken, order.len() as i64);
    writer.require(has_all);
    body.append(&mut writer.out);
    is_plain.then_some(Program { body, ..program })
}

/// Writes the test of whether a choice is this decision, such as `army[horse]`. `None` if it never is.
fn is_decision(writer: &mut Writer<'_>, choice: &Plain, decision: &str) -> Option<Operand> {
    let mut pieces = choice.decision.text.split(GAP);
    let (mut rest, mut keys) = (decision.strip_prefix(pieces.next()?)?, Vec::new());
    for (piece, shown) in pieces.zip(&choice.decision.values) {
        let (Shown::Scalar(operand, ty), key) = (shown, &rest[..rest.find(piece)?]) else { return None };
        rest = &rest[key.len() + piece.len()..];
        let code = match ty {
            Type::Member(family) => {
                let members = &writer.program.families[family.index as usize].members;
                members.iter().position(|member| Value::Member(member.clone()).key() == key)? as i64 + 1
            }
            _ => key.parse().ok()?,
        };
        keys.push((*operand, code));
    }
    rest.is_empty().then(|| {
        keys.into_iter().fold(Operand::ONE, |all, (operand, code)| {
            let is_equal = writer.op(Op::Equal, operand, code);
            writer.op(Op::Min, all, is_equal)
        })
    })
}
