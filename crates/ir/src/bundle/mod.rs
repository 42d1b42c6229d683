//! The programs of neighboring points of a sweep as one program, which plays many of them at once.
//!
//! Each point is compiled as usual. If the programs differ only in whole constants, and each of those changes by equal
//! steps, then in point `k` every whole number is held as `base + slope * k`. One position then stands for a row of
//! points, for as long as every test comes out the same for all of them. A test of two such lines that agrees at both
//! ends of the row agrees all along it. Where one does not, the step gives up, and is tried again on shorter rows. The
//! idea is that of Megiddo, "Combinatorial Optimization with Rational Objective Functions", 1979.

mod lines;

use minmaxer_game::Fault;

use self::lines::Writer;
use crate::{Block, ComplaintId, Kind, Op, Operand, Program, Range, Skeleton, Slot, SlotId, Stmt, holds_any, visit};

/// Play starts with a roll, and has one just before each choice. Its branch, `first * count + last`, names the row of
/// points that play is to go on for. Each term of the goal has become two: its base and its slope.
pub struct Bundle {
    pub program: Program,
    pub count: usize,
    /// What a step gives if the points of its row do not play alike.
    pub parting: Fault,
}

impl Bundle {
    /// Of as many programs from the front as lie on a line, if that is at least two. They are for one player without
    /// luck, and have a goal.
    pub fn of(mut programs: impl Iterator<Item = Program>) -> Option<Bundle> {
        let fits = |own: &Program| own.players == 1 && !own.has_luck() && !own.goal.terms.is_empty();
        let mut program = programs.next().filter(fits)?.sliced();
        let first = Skeleton::of(&program);
        let (mut slopes, mut count) = (Vec::new(), 1);
        for other in programs.map(|other| Skeleton::of(&other.sliced())) {
            let pairs = || first.constants.iter().zip(&other.constants);
            if count == 1 {
                slopes = pairs().map(|(base, own)| own.wrapping_sub(*base)).collect();
            }
            let is_on_line = |((&base, &own), &slope): ((&i64, &i64), &i64)| {
                i128::from(base) + i128::from(slope) * count as i128 == i128::from(own)
            };
            if other.frame != first.frame || !pairs().zip(&slopes).all(is_on_line) {
                break;
            }
            program.slots.iter_mut().zip(&other.ranges).for_each(|(slot, own)| slot.range = slot.range.hull(*own));
            count += 1;
        }
        let parting = ComplaintId(program.complaints.len() as u32);
        let program = (count > 1).then(|| bundled(program, &slopes, count, parting))??;
        Some(Bundle { program, count, parting: parting.fault() })
    }
}

/// `slopes` are those of the constants, in the order of a [`Skeleton`]. `None` if a real changes.
fn bundled(mut program: Program, slopes: &[i64], count: usize, parting: ComplaintId) -> Option<Program> {
    let (body, mut rest) = (std::mem::take(&mut program.body), slopes.iter().copied());
    let mut of_statements = Vec::new();
    let mut changes_a_real = false;
    visit(&body, &mut |stmt| {
        of_statements.push(stmt.operands().map(|operand| {
            let slope = operand.bits().and_then(|_| rest.next()).unwrap_or(0);
            changes_a_real |= slope != 0 && matches!(operand, Operand::Real(_));
            slope
        }));
    });
    let of_row = |slot: &Slot| Vec::from_iter(rest.by_ref().take(slot.data.as_ref().map_or(0, |data| data.len())));
    let of_rows: Vec<Vec<i64>> = program.slots.iter().map(of_row).collect();
    let mut sloped: Vec<bool> = of_rows.iter().map(|row| row.iter().any(|&slope| slope != 0)).collect();
    while spread(&body, &of_statements, &mut sloped) {}
    let steers = |stmt: &Stmt| matches!(stmt, Stmt::For { .. } | Stmt::Pause(_));
    if changes_a_real
        || program.slots.iter().zip(&sloped).any(|(slot, &is_sloped)| is_sloped && slot.kind == Kind::Real)
        || holds_any(&body, &|stmt| steers(stmt) && stmt.written().is_some_and(|slot| sloped[slot.0 as usize]))
    {
        return None;
    }

    let mut slope_slots: Vec<Option<SlotId>> = vec![None; sloped.len()];
    for (number, row) in of_rows.into_iter().enumerate().filter(|(number, _)| sloped[*number]) {
        let slope = program.add_slot(Kind::Whole, program.slots[number].cells, Range::ANY);
        if row.is_empty() {
            // A base is the value in the first point, which may never get here.
            program.slots[number].range = Range::ANY;
        } else {
            let own = &mut program.slots[slope.0 as usize];
            own.range = row.iter().fold(Range(0, 0), |range, &slope| range.hull(Range(slope, slope)));
            own.data = Some(row.into());
        }
        slope_slots[number] = Some(slope);
    }
    program.goal.terms = program.goal.terms.iter().flat_map(|&kind| [kind, Kind::Whole]).collect();
    let body = Writer::new(&mut program, slope_slots, of_statements, count, parting).whole(body);
    Some(Program { body, ..program })
}

/// Marks the slots that marked ones are stored in, and says whether that added any.
fn spread(body: &Block, slopes: &[[i64; 3]], sloped: &mut [bool]) -> bool {
    let (mut slopes, mut has_grown) = (slopes.iter(), false);
    visit(body, &mut |stmt| {
        let (operands, own) = (stmt.operands(), slopes.next().copied().unwrap_or_default());
        let [a, b, c] = [0, 1, 2].map(|at| own[at] != 0 || operands[at].slot().is_some_and(|id| sloped[id.0 as usize]));
        let passes_on = match *stmt {
            Stmt::Set { op: Op::Copy | Op::Ensure, .. } | Stmt::Within { .. } => a,
            Stmt::Set { op: Op::Add | Op::Subtract | Op::Multiply | Op::Min | Op::Max, .. } => a || b,
            Stmt::Select { .. } => b || c,
            Stmt::Load { from, .. } => sloped[from.0 as usize],
            Stmt::Store { .. } => b,
            _ => false,
        };
        if let Some(to) = stmt.written().filter(|_| passes_on) {
            has_grown |= !std::mem::replace(&mut sloped[to.0 as usize], true);
        }
    });
    has_grown
}
