//! Is there any map that these rules get wrong? Each question is one claim about one cell, put to a SAT solver.

mod circuit;
mod claim;
mod lookup;
mod luck;
mod narrowly;
mod plainly;
mod replay;
mod run;
mod search;
mod shrink;
mod window;
mod wording;

use std::collections::BTreeMap;
use std::rc::Rc;

use minmaxer_answers::build;
use minmaxer_answers::tiles::{Finding, FindingKind, TileCheck};

use crate::{Painting, RuleSet, SwitchMeaning};
use claim::Claim;
use lookup::Lookup;
use search::{Verdict, Witness};
use window::Window;

/// For one question.
const DEFAULT_CONFLICTS: u64 = 1_000_000;

/// `lacks_art` says why a tile has no picture, if it has none. `work` bounds the solver's conflicts on each question.
pub fn check(set: &RuleSet, lacks_art: &dyn Fn(u32) -> Option<String>, work: Option<u64>) -> TileCheck {
    let mut prover = Prover::new(set, work);
    let mut check = build!(TileCheck {
        rules: set.sources.len(),
        forms: set.sources.iter().map(|source| source.forms.len()).sum(),
        ..TileCheck::default()
    });
    for assumption in &set.table().assumptions {
        if !check.assumptions.contains(&assumption.name) {
            check.assumptions.push(assumption.name.clone());
        }
    }
    let (sources, tiles) = (0..set.sources.len(), 0..set.tiles.len() as u32);
    let is_ranked = !set.table().passes.iter().any(|pass| pass.stacks);

    let mut faults: Vec<(FindingKind, Claim)> =
        (0..set.demands.len()).map(|at| (FindingKind::Gap, Claim::Gap(at))).collect();
    check.checked.extend((!faults.is_empty()).then_some(FindingKind::Gap));
    if is_ranked {
        check.checked.extend([FindingKind::Conflict, FindingKind::Seam, FindingKind::TornPiece]);
        faults.extend(sources.clone().map(|source| (FindingKind::Conflict, Claim::Conflict(source))));
        faults.extend(tiles.clone().map(|tile| (FindingKind::Seam, Claim::Seam(tile))));
        faults.extend(sources.clone().map(|source| (FindingKind::TornPiece, Claim::Torn(source))));
    }
    check.checked.push(FindingKind::DeadRule);
    check.checked.extend((set.art.is_some() || !is_ranked).then_some(FindingKind::MissingArt));
    check.checked.extend(is_ranked.then_some(FindingKind::UnusedArt));
    let bare = prover.lookup.tiles.keys().copied().filter(|&tile| lacks_art(tile).is_some());
    faults.extend(bare.map(|tile| (FindingKind::MissingArt, Claim::Shows(tile))));

    faults.sort_by_key(|&(_, claim)| prover.pass_of(claim));
    for (kind, claim) in faults {
        match prover.settle(claim) {
            Verdict::Impossible => {}
            Verdict::Undecided(why) => check.undecided.push(wording::undecided(set, kind, claim, why)),
            Verdict::Shown(witness) => {
                check.findings.push(wording::fault(set, kind, claim, &shrink::shrink(set, claim, witness), lacks_art));
            }
        }
    }
    let alive =
        sources.filter(|&source| !is_switched_off(set, source)).map(|at| (FindingKind::DeadRule, Claim::Fires(at)));
    for (kind, claim) in alive.chain(tiles.map(|tile| (FindingKind::UnusedArt, Claim::Shows(tile)))) {
        match prover.settle(claim) {
            Verdict::Shown(_) => {}
            Verdict::Undecided(why) => check.undecided.push(wording::undecided(set, kind, claim, why)),
            Verdict::Impossible => check.findings.push(prover.explain_absence(claim)),
        }
    }
    check.findings.sort_by_key(|finding| finding.kind);
    check
}

/// Whether the rule is in a group that the designer has turned off, which is no fault.
fn is_switched_off(set: &RuleSet, source: usize) -> bool {
    let own = &set.sources[source];
    let guards = own.forms.iter().flat_map(|form| &set.table().passes[own.pass].rules[form.parts.start].guards);
    guards.into_iter().any(|guard| {
        matches!(guard, minmaxer_tiles::table::Guard::Switch(switch) if set.switches[*switch] == SwitchMeaning::Off)
    })
}

/// Puts questions about one set of rules.
pub struct Prover<'a> {
    set: &'a RuleSet,
    lookup: Rc<Lookup>,
    conflicts: u64,
    /// Questions about one pass share a window and all that the solver has learned in it. A window for all passes would
    /// make each solution as slow as the largest.
    window: (Option<usize>, Window<'a>),
    /// For each tile that a map found so far shows, the first such map. It settles a later question too.
    shown: BTreeMap<u32, Witness>,
}

impl<'a> Prover<'a> {
    pub fn new(set: &'a RuleSet, work: Option<u64>) -> Prover<'a> {
        let lookup = Rc::new(Lookup::new(set));
        Prover {
            set,
            conflicts: work.unwrap_or(DEFAULT_CONFLICTS),
            window: (None, Window::new(set, lookup.clone())),
            lookup,
            shown: BTreeMap::new(),
        }
    }

    /// A small map on which a rule fires, and the cell where it does.
    pub fn example(&mut self, source: usize) -> Option<(Painting, (u32, u32))> {
        let Verdict::Shown(witness) = self.settle(Claim::Fires(source)) else { return None };
        let Witness { painting, cell } = shrink::shrink(self.set, Claim::Fires(source), witness);
        Some((painting, (cell.0 as u32, cell.1 as u32)))
    }

    fn settle(&mut self, claim: Claim) -> Verdict {
        let set = self.set;
        if let Claim::Shows(id) = claim
            && let Some(witness) = self.shown.get(&id)
        {
            return Verdict::Shown(witness.clone());
        }
        let mut conflicts = self.conflicts;
        let verdict = plainly::settle(set, claim).or_else(|| self.settle_narrowly(claim, &mut conflicts));
        let verdict = verdict.unwrap_or_else(|| self.settle_widely(claim, &mut conflicts));
        if let Verdict::Shown(witness) = &verdict
            && let Some(map) = witness.map(set)
        {
            for (.., tile) in replay::shown(&map, witness.cell) {
                self.shown.entry(tile.id).or_insert_with(|| witness.clone());
            }
        }
        verdict
    }

    fn settle_widely(&mut self, claim: Claim, conflicts: &mut u64) -> Verdict {
        let pass = self.pass_of(claim);
        if pass != self.window.0 {
            self.window = (pass, Window::new(self.set, self.lookup.clone()));
        }
        self.window.1.settle(claim, conflicts)
    }

    /// The pass that a claim is mostly about.
    fn pass_of(&self, claim: Claim) -> Option<usize> {
        match claim {
            Claim::Fires(source) | Claim::Matches(source) | Claim::Conflict(source) | Claim::Torn(source) => {
                Some(self.set.sources[source].pass)
            }
            Claim::Gap(demand) => self.set.demands[demand].passes.first().copied(),
            Claim::Shows(id) | Claim::Seam(id) => self.lookup.outcomes_with(id).first().map(|&(pass, _)| pass),
        }
    }

    /// Why a rule never fires, or a tile never shows.
    fn explain_absence(&mut self, claim: Claim) -> Finding {
        match claim {
            Claim::Fires(source) => match self.settle(Claim::Matches(source)) {
                Verdict::Shown(witness) => {
                    wording::shadowed(self.set, source, &shrink::shrink(self.set, Claim::Matches(source), witness))
                }
                verdict => wording::unmatched(self.set, source, matches!(verdict, Verdict::Impossible)),
            },
            _ => wording::unused(self.set, claim, self.pass_of(claim).is_some()),
        }
    }
}
