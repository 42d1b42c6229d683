//! "All different" as rules of play, for the search through positions.
//!
//! Which values have been taken is carried as one number with a bit for each. Orders that have taken the same values
//! then merge, which makes the search that of Held and Karp, "A dynamic programming approach to sequencing problems" (1962).

use minmaxer_diagnostics::Span;
use minmaxer_ir::{ComplaintId, Kind, Op, Operand, Program, Range, Stmt};

/// Each group holds the sites of choices among 1 to its length.
pub(super) fn kept_apart(mut program: Program, groups: &[Vec<usize>], span: Span) -> Program {
    let Some(longest) = groups.iter().map(Vec::len).max() else { return program };
    let bits = program.add_slot(Kind::Whole, Some(longest as u32 + 1), Range(0, 1 << longest));
    program.slots[bits.0 as usize].data = Some((0..=longest).map(|value| 1 << value).collect());
    let repeated = ComplaintId(program.complaints.len() as u32);
    program.complaints.push(super::complaint(span, "these cells must all differ".into()));
    let mut taken = vec![Operand::ZERO; groups.len()];
    for stmt in std::mem::take(&mut program.body) {
        let pause = if let Stmt::Pause(pause) = &stmt { Some((pause.site.0 as usize, pause.into)) } else { None };
        program.body.push(stmt);
        for (group, taken) in groups.iter().zip(&mut taken) {
            let Some((_, value)) = pause.filter(|(site, _)| group.contains(site)) else { continue };
            let [bit, above, is_taken, all] = [(); 4].map(|()| program.add_slot(Kind::Whole, None, Range::ANY));
            let set = |to, op, a, b| Stmt::Set { to, op, a, b, complaint: None };
            program.body.extend([
                Stmt::Load { to: bit, from: bits, index: value.into() },
                set(above, Op::FloorDivide, *taken, bit.into()),
                set(is_taken, Op::Modulo, above.into(), Operand::Whole(2)),
                Stmt::If { test: is_taken.into(), yes: vec![Stmt::DeadEnd(repeated)], no: Vec::new() },
                set(all, Op::Add, *taken, bit.into()),
            ]);
            *taken = all.into();
        }
    }
    program
}
