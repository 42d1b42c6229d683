//! Checks each value that goes into a narrow field of a position. Folding then knows how small it is, and drops most
//! checks for overflow.

use crate::program::rewrite;
use crate::{ComplaintId, Field, Kind, Layout, Operand, Program, Range, SlotId, Stmt};

pub(crate) fn check_narrow_fields(program: &mut Program, layout: &Layout) {
    let mut body = std::mem::take(&mut program.body);
    let check = |program: &Program, field: &Field, to: SlotId, value: Operand| {
        let slot = program.slot(field.slot);
        let complaint = ComplaintId::outgrown(slot.origin);
        (!field.holds().covers(slot.range)).then_some(Stmt::Within { to, value, range: field.holds(), complaint })
    };
    let mut rows = vec![None; program.slots.len()];
    layout.rows.iter().for_each(|row| rows[row.slot.0 as usize] = Some(row));
    rewrite(&mut body, &mut |mut stmt, out| {
        match &mut stmt {
            Stmt::Store { to, value, .. } => {
                let checked = SlotId(program.slots.len() as u32);
                if let Some(check) = rows[to.0 as usize].and_then(|row| check(program, row, checked, *value)) {
                    out.push(check);
                    *value = program.add_slot(Kind::Whole, None, Range::ANY).into();
                }
            }
            Stmt::Pause(pause) => {
                let fields = layout.sites[pause.site.0 as usize].iter().flat_map(|site| &site.scalars);
                out.extend(fields.filter_map(|field| check(program, field, field.slot, field.slot.into())));
            }
            _ => {}
        }
        out.push(stmt);
    });
    program.body = body;
}
