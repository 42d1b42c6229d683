//! Guesses which cells are amounts and which end of each is the better, from where values flow in the rules.
//!
//! Nothing here needs to be true. A loosened box is still a box, and its step covers all that is in it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use minmaxer_game::{Between, Role};
use minmaxer_ir::Op;

use crate::code::{Code, Instruction, Register, SiteCode};

/// So many times are tried as the clock.
const MOST_CLOCKS: usize = 8;
/// In rules with more instructions than this, or positions with more variables, every cell stays a kind.
const MOST_INSTRUCTIONS: usize = 8192;
const MOST_HELD: usize = 128;

/// How a register comes into the value of another.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Copied,
    /// As the least or the greatest of two.
    Picked,
    /// With 1 added, or taken away.
    Counted,
    /// Whether the result rises with it.
    Worked(bool),
    Compared(bool),
}

/// What flows into each register. A row goes by its first.
struct Sources(BTreeMap<Register, Vec<(Register, Flow)>>);

pub fn assign(code: &mut Code) {
    if code.instructions.len() > MOST_INSTRUCTIONS {
        return;
    }
    let sources = Sources::new(code);
    let is_value = |flow| !matches!(flow, Flow::Compared(_));
    let exact = sources.reached(steering(code), is_value);
    let zero_apart = sources.reached(tested_for_zero(code), |flow| flow == Flow::Copied);
    let wishes = sources.wishes(code);
    let rows = BTreeSet::from_iter(
        code.instructions.iter().filter_map(|own| Some(own.row()?).map(|row| (row.first, row.cells))),
    );
    let row_of =
        |register: Register| rows.range(..=(register, u32::MAX)).next_back().filter(|row| register.0 < row.0.0 + row.1);
    let owner = |register: Register| row_of(register).map_or(register, |row| row.0);
    let held = BTreeSet::from_iter(code.sites.iter().flat_map(|site| &site.registers).map(|&own| owner(own)));
    if held.len() > MOST_HELD {
        return;
    }

    let is_count = |own: Register| {
        let is_step = |flow| matches!(flow, Flow::Copied | Flow::Counted);
        sources.reached([own], is_step).into_iter().all(|own| sources.of(own).iter().all(|source| is_step(source.1)))
    };
    let amounts =
        Vec::from_iter(wishes.iter().filter(|(own, _)| held.contains(own) && !exact.contains(own) && !is_count(*own)));
    let role = |own: Register| match amounts.iter().find(|amount| amount.0 == own) {
        Some(&&(_, is_more_better)) => Role::Amount { is_more_better, is_zero_apart: zero_apart.contains(&own) },
        None => {
            let from = sources.reached([own], is_value);
            if amounts.iter().any(|amount| from.contains(&amount.0)) { Role::Carried } else { Role::Kind }
        }
    };
    let roles = BTreeMap::from_iter(held.iter().map(|&own| (own, role(own))));

    let is_time = |own: &Register| roles[own] == Role::Amount { is_more_better: false, is_zero_apart: false };
    // The clock waits for a time as it is, and a time is set to the clock and something more.
    let awaited = |own| sources.reached([own], |flow| matches!(flow, Flow::Copied | Flow::Picked));
    let lapsing = |clock: Register| {
        let times = awaited(clock).into_iter().filter(|own| held.contains(own) && is_time(own));
        let follows =
            |&own: &Register| !awaited(own).contains(&clock) && sources.reached([own], is_value).contains(&clock);
        (clock, BTreeSet::from_iter(times.filter(follows)))
    };
    let clocks = amounts.iter().map(|amount| amount.0).filter(|own| is_time(own) && row_of(*own).is_none());
    let (clock, lapsing) = clocks.take(MOST_CLOCKS).map(lapsing).max_by_key(|own| own.1.len()).unzip();
    let lapsing = lapsing.unwrap_or_default();
    for site in &mut code.sites {
        let clock = site.registers.iter().position(|&own| Some(own) == clock);
        for (number, (cell, &register)) in site.cells.iter_mut().zip(&site.registers).enumerate() {
            cell.role = roles[&owner(register)];
            site.lapsing.extend(clock.filter(|_| lapsing.contains(&owner(register))).map(|clock| (number, clock)));
        }
    }
}

pub fn loosen(site: &SiteCode, ranges: &mut [Between]) {
    for (number, (cell, range)) in site.cells.iter().zip(ranges.iter_mut()).enumerate() {
        let Role::Amount { is_more_better, is_zero_apart } = cell.role else { continue };
        let limits = if cell.is_real { Between::FINITE } else { cell.limits };
        let limits = limits.meet(match *range {
            Between(0, 0) if is_zero_apart => continue,
            Between(1.., _) if is_zero_apart => Between(1, i64::MAX),
            Between(_, ..0) if is_zero_apart => Between(i64::MIN, -1),
            Between(0.., _) => Between(0, i64::MAX),
            _ => Between::ANY,
        });
        *range = range.hull(match is_more_better {
            _ if site.stocks.contains(&number) => limits,
            // A balance is as good as any other number at 0, and below it.
            true if number >= site.cells.len() - site.stocks.len() => Between(i64::MIN, range.1),
            true => Between(limits.0, range.1),
            false => Between(range.0, limits.1),
        });
    }
    for &(time, clock) in &site.lapsing {
        if ranges[time].0 <= ranges[clock].0 {
            ranges[time].0 = ranges[time].0.min(0);
        }
    }
}

impl Sources {
    fn new(code: &Code) -> Sources {
        let mut all: BTreeMap<Register, Vec<(Register, Flow)>> = BTreeMap::new();
        for &instruction in &code.instructions {
            let flows = match instruction {
                Instruction::Set { op, a, b, .. } => [a, b]
                    .into_iter()
                    .zip(flows(op, [a, b].map(|own| code.constant(own))))
                    .filter_map(|(own, flow)| Some((own, flow?)))
                    .collect(),
                Instruction::Select { yes, no, .. } => vec![(yes, Flow::Copied), (no, Flow::Copied)],
                Instruction::Within { value, .. } | Instruction::Store { value, .. } => vec![(value, Flow::Copied)],
                Instruction::Load { row, .. } => vec![(row.first, Flow::Copied)],
                _ => continue,
            };
            let flows: Vec<_> = flows;
            let variables = flows.into_iter().filter(|flow| code.constant(flow.0).is_none());
            instruction.written().into_iter().for_each(|to| all.entry(to).or_default().extend(variables.clone()));
        }
        Sources(all)
    }

    fn of(&self, register: Register) -> &[(Register, Flow)] {
        self.0.get(&register).map_or(&[], Vec::as_slice)
    }

    /// These registers, and all that come into them by flows that pass a test.
    fn reached(&self, ends: impl IntoIterator<Item = Register>, passes: impl Fn(Flow) -> bool) -> BTreeSet<Register> {
        let (mut all, mut due) = (BTreeSet::new(), Vec::from_iter(ends));
        while let Some(register) = due.pop() {
            if all.insert(register) {
                due.extend(self.of(register).iter().filter(|source| passes(source.1)).map(|source| source.0));
            }
        }
        all
    }

    /// Whether more of a register is better, by its shortest way into the score, or else into a test that must be
    /// passed. Those nearest to the score come first.
    fn wishes(&self, code: &Code) -> Vec<(Register, bool)> {
        let gains = code.instructions.iter().filter_map(|instruction| match *instruction {
            Instruction::Gain { value, factor, .. } => Some((value, factor > 0.0)),
            _ => None,
        });
        let tests = code.addressed().filter_map(|(address, instruction)| {
            let Instruction::Unless { test, target } = instruction else { return None };
            match [address, target].map(|own| code.instructions[own.0 as usize + 1]) {
                [Instruction::Offer { .. }, _] | [Instruction::Jump(_), Instruction::Stop] => Some((test, true)),
                [Instruction::Stop, _] => Some((test, false)),
                _ => None,
            }
        });
        let (mut wishes, mut seen) = (Vec::new(), BTreeSet::new());
        for mut due in [VecDeque::from_iter(gains), VecDeque::from_iter(tests)] {
            while let Some((register, is_more_better)) = due.pop_front() {
                if seen.insert(register) {
                    wishes.push((register, is_more_better));
                    let falls = |flow| matches!(flow, Flow::Worked(false) | Flow::Compared(false));
                    due.extend(self.of(register).iter().map(|&(own, flow)| (own, is_more_better != falls(flow))));
                }
            }
        }
        wishes
    }
}

/// Of an operation's two operands, given those that are constant.
fn flows(op: Op, constants: [Option<i64>; 2]) -> [Option<Flow>; 2] {
    let is_negative = constants.iter().flatten().any(|&constant| constant < 0);
    match op {
        Op::Copy | Op::Ensure => [Some(Flow::Copied), None],
        Op::Add | Op::Subtract if constants[1] == Some(1) => [Some(Flow::Counted), None],
        Op::Subtract | Op::RealSubtract | Op::FloorDivide | Op::RealDivide => {
            [true, false].map(|rises| Some(Flow::Worked(rises)))
        }
        Op::Min | Op::Max | Op::RealMin | Op::RealMax => [Some(Flow::Picked); 2],
        Op::Multiply | Op::RealMultiply => [Some(Flow::Worked(!is_negative)); 2],
        Op::Less | Op::AtMost | Op::RealLess | Op::RealAtMost => [false, true].map(|rises| Some(Flow::Compared(rises))),
        Op::Equal | Op::NotEqual => [(constants[1] == Some(0)).then_some(Flow::Compared(op == Op::NotEqual)), None],
        _ => [Some(Flow::Worked(true)); 2],
    }
}

/// The registers whose very values matter to the rules.
fn steering(code: &Code) -> Vec<Register> {
    use Instruction::*;
    let product = |own: &Instruction| matches!(own, Set { op: Op::Multiply, .. }).then(|| own.written()).flatten();
    let products = BTreeSet::from_iter(code.instructions.iter().filter_map(product));
    let each = code.instructions.iter().flat_map(|instruction| match *instruction {
        Load { index, .. } | Store { index, .. } | Look { index, .. } | Within { value: index, .. } => vec![index],
        Offer { first, count, .. } => vec![first, count],
        Again { count: Some(ends), .. } => ends.to_vec(),
        Set { op: Op::FloorDivide | Op::RealDivide, b, .. } => vec![b],
        Set { op: Op::Modulo, a, b, .. } => vec![a, b],
        // A product is compared with its dividend to round a quotient up.
        Set { op: Op::Equal | Op::NotEqual, a, b, .. } if code.constant(b) != Some(0) && !products.contains(&a) => {
            vec![a, b]
        }
        _ => Vec::new(),
    });
    each.collect()
}

fn tested_for_zero(code: &Code) -> impl Iterator<Item = Register> {
    code.instructions.iter().filter_map(|instruction| match *instruction {
        Instruction::Set { op: Op::Equal | Op::NotEqual | Op::AtMost, a, b, .. } if code.constant(b) == Some(0) => {
            Some(a)
        }
        Instruction::Set { op: Op::Less, a, b, .. } if code.constant(a) == Some(0) => Some(b),
        _ => None,
    })
}
