//! The stepping form: a program cut down to what its score depends on, with a layout for its positions.

use std::collections::BTreeMap;

use minmaxer_game::{Shape, SiteShape};

use crate::passes::{
    Mistakes, Sharing, check_narrow_fields, fold, onward, pay_at_end, pay_on_the_way, prune, split_rows,
};
use crate::verify::verify;
use crate::{Layout, MOST_POSITION_BYTES, Program, SiteKind, SlotId, Widths};

/// Each shortcut can be switched off, and proven values stay the same.
#[derive(Clone, Debug)]
pub struct Shortcuts {
    /// Drop what cannot reach the score, an offer or the end of play, even if a mistake could happen in it.
    pub slice: bool,
    /// Fold constants, unroll loops and split rows.
    pub fold: bool,
    /// Take variables that only add into the score out of the position.
    pub gains: bool,
    /// Without `gains`, make each whole term two results, its high and low 32 bits, which are exact at any size.
    pub halves: bool,
    pub widths: Widths,
}

impl Default for Shortcuts {
    fn default() -> Self {
        Shortcuts { slice: true, fold: true, gains: true, halves: true, widths: Widths::default() }
    }
}

/// Why a program has no stepping form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unfit {
    /// A position would take more than [`MOST_POSITION_BYTES`].
    TooLarge { bytes: usize, largest: Option<String> },
    /// The program breaks a rule of the intermediate form.
    Malformed(String),
}

/// Only [`Stepping::new`] makes one, so a code generator can rely on its having been verified.
#[derive(Clone, Debug)]
pub struct Stepping {
    program: Program,
    layout: Layout,
    shape: Shape,
}

impl Stepping {
    pub fn new(source: &Program, shortcuts: &Shortcuts) -> Result<Stepping, Unfit> {
        verify(source, &[]).map_err(Unfit::Malformed)?;
        let mut program = Program {
            slots: source.slots.clone(),
            body: source.body.clone(),
            goal: source.goal.clone(),
            sites: source.sites.clone(),
            players: source.players,
            ..Program::default()
        };
        // Slicing comes first: it must judge which checks matter before folding hides who reads their values.
        prune(&mut program, if shortcuts.slice { Mistakes::Drop } else { Mistakes::Keep });
        if shortcuts.fold {
            fold(&mut program, Sharing::Off);
            prune(&mut program, Mistakes::Keep);
            split_rows(&mut program);
            fold(&mut program, Sharing::Off);
            prune(&mut program, Mistakes::Keep);
        }
        let results =
            if shortcuts.gains { pay_on_the_way(&mut program) } else { pay_at_end(&mut program, shortcuts.halves) };
        let liveness = prune(&mut program, Mistakes::Keep);
        let checked = Layout::new(&program, &liveness, &shortcuts.widths);
        check_narrow_fields(&mut program, &checked);
        if shortcuts.fold {
            // The first narrows the ranges of rows, and the second uses them.
            fold(&mut program, Sharing::On);
            fold(&mut program, Sharing::On);
        }
        let liveness = prune(&mut program, Mistakes::Keep);

        let layout = Layout::new(&program, &liveness, &shortcuts.widths);
        if !layout.holds_no_more_than(&checked) {
            return Err(Unfit::Malformed("folding added to a position".into()));
        }
        if layout.size > MOST_POSITION_BYTES {
            let largest = layout.rows.iter().max_by_key(|row| row.bytes * row.cells);
            let largest = largest.and_then(|row| program.slot(row.slot).name.as_deref().map(String::from));
            return Err(Unfit::TooLarge { bytes: layout.size, largest });
        }
        verify(&program, &layout.rows).map_err(Unfit::Malformed)?;
        let shape = Shape::new(layout.size, program.players).with_results(results).with_sites(sites(&program, &layout));
        Ok(Stepping { program, layout, shape })
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// For passes that keep each site's position as it is.
    pub(crate) fn program_mut(&mut self) -> &mut Program {
        &mut self.program
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }
}

fn sites(program: &Program, layout: &Layout) -> Vec<SiteShape> {
    let mut decisions: BTreeMap<&str, u32> = BTreeMap::new();
    let shapes = program.sites.iter().zip(&layout.sites).zip(onward(program, layout)).map(|((info, site), onward)| {
        let (decision, for_bots) = match &info.kind {
            SiteKind::Choice { name, .. } => {
                let next = decisions.len() as u32;
                (*decisions.entry(name).or_insert(next), false)
            }
            SiteKind::Luck { for_bots, .. } => (0, *for_bots),
        };
        let variables = site.as_ref().map(|site| layout.variables(program, site)).unwrap_or_default();
        let is_carried =
            |slot: SlotId| !onward.touched.contains(slot) && onward.next.iter().all(|next| layout.holds(*next, slot));
        let fields = site.iter().flat_map(|site| layout.fields(site)).filter(|field| is_carried(field.slot));
        let carried = fields.map(|field| field.offset..field.end()).collect();
        let mut shape = SiteShape::new(decision);
        (shape.for_bots, shape.variables) = (for_bots, variables);
        (shape.next, shape.carried) = (onward.next.into_iter().collect(), carried);
        shape
    });
    shapes.collect()
}
