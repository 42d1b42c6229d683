//! The playout form: the stepping form, rewritten for code that settles each pause by itself and plays on to the end.

use minmaxer_game::Site;

use crate::passes::{
    Mistakes, bound_counters, drop_idle_stores, fold_playout, keep_results_apart, prune, sink, speculate,
    split_constant_rows, tabulate, use_sets,
};
use crate::verify::verify;
use crate::{Operand, PauseStmt, SlotId, Stepping, Stmt, Unfit, rewrite};

/// Where plays begin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// The sites from `first_dial` on are those of a [`Template`](crate::Template), and take the caller's values.
    Start { first_dial: Site },
    /// At any choice, from a position of the stepping form. The sites from `first_sight` on are left out.
    Choices { first_sight: Site },
}

/// Only [`PlayoutForm::new`] makes one, so a code generator can rely on its having been verified.
#[derive(Clone, Debug)]
pub struct PlayoutForm {
    form: Stepping,
    entry: Entry,
    held: Vec<Vec<SlotId>>,
}

impl PlayoutForm {
    pub fn new(mut form: Stepping, entry: Entry) -> Result<PlayoutForm, Unfit> {
        let in_position = Vec::from_iter(form.layout().rows.iter().map(|field| field.slot));
        let program = form.program_mut();
        rewrite(&mut program.body, &mut |stmt, out| match (stmt, entry) {
            (Stmt::Pause(pause), Entry::Choices { first_sight }) if pause.site >= first_sight => {}
            // Every seat chooses alike.
            (Stmt::Pause(pause), _) => out.push(Stmt::Pause(Box::new(PauseStmt { player: Operand::ONE, ..*pause }))),
            (stmt, _) => out.push(stmt),
        });
        prune(program, Mistakes::Keep);
        fold_playout(program, entry);
        split_constant_rows(program, &in_position);
        // What one round has made small, the next can speculate on.
        for _ in 0..2 {
            prune(program, Mistakes::Keep);
            speculate(program);
            keep_results_apart(program);
            prune(program, Mistakes::Keep);
            fold_playout(program, entry);
        }
        if let Entry::Start { .. } = entry {
            prune(program, Mistakes::Keep);
            use_sets(program);
            bound_counters(program);
            prune(program, Mistakes::Keep);
            fold_playout(program, entry);
        }
        tabulate(program);
        prune(program, Mistakes::Keep);
        drop_idle_stores(&mut program.body);
        sink(program);
        let live = prune(program, Mistakes::Keep).at_site.into_iter().flatten();
        let held =
            live.map(|slots| slots.into_iter().filter(|&slot| program.slot(slot).cells.is_none()).collect()).collect();
        verify(form.program(), &form.layout().rows).map_err(Unfit::Malformed)?;
        Ok(PlayoutForm { form, entry, held })
    }

    /// Its layout and shape are those of the form that this was made from.
    pub fn stepping(&self) -> &Stepping {
        &self.form
    }

    /// For each pause, the scalars that are still needed there.
    pub fn held(&self) -> &[Vec<SlotId>] {
        &self.held
    }

    pub fn entry(&self) -> Entry {
        self.entry
    }
}
