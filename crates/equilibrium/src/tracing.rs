//! Finds a real play, with every roll, that goes through given stages.

use std::collections::VecDeque;

use minmaxer_game::{Branch, Branches, Pause};
use minmaxer_solve::Limit;
use minmaxer_solve::hash::hash_bytes;

use crate::beliefs::Passage;
use crate::budget::{Budget, Halt};
use crate::lists::Lists;
use crate::policy::{Advice, Mind};
use crate::rules::{Rules, chooser_at};

struct Reached {
    parent: usize,
    branch: Option<Branch>,
    /// How many passages are behind it.
    passed: usize,
}

/// Returns the branches of the first `lead` passages, and those of the rest. The game is for one player.
pub fn trace(
    mut rules: Rules<'_>,
    advice: Advice<'_>,
    (passages, lead): (&[Passage], usize),
    budget: &mut Budget<'_>,
) -> Result<(Vec<Branch>, Vec<Branch>), Halt> {
    let (mut reached, mut met) = (vec![Reached { parent: 0, branch: None, passed: 0 }], Lists::default());
    let start = vec![0; rules.game.shape().size];
    let mut waiting: VecDeque<(usize, Vec<u8>, Mind, Option<Pause>)> =
        [(0, start, advice.first_minds()[0], None)].into();
    let mut outcomes = Branches::default();
    while let Some((parent, from, mind, pause)) = waiting.pop_front() {
        let (passed, chooser) = (reached[parent].passed, pause.and_then(chooser_at));
        let Some(&(option, stage)) = passages.get(passed) else { return Ok(split(&reached, parent, lead)) };
        let branches = match pause {
            Some(Pause::Luck { .. }) if rules.game.branches(&from, &mut outcomes).is_ok() => {
                outcomes.iter().map(Some).collect()
            }
            _ => vec![option],
        };
        for branch in branches {
            budget.spend(1)?;
            let (mut at, mut mind) = (from.clone(), mind);
            let Ok(pause @ (Pause::Choice { .. } | Pause::Luck { .. })) = rules.step(&mut at, chooser, branch) else {
                continue;
            };
            let is_choice = chooser_at(pause).is_some();
            advice.see(&mut mind, &rules.seen[0], chooser.is_some(), is_choice);
            let passed = passed + usize::from(is_choice);
            let key = [&at[..], &passed.to_le_bytes(), &mind.impression.recent.to_le_bytes()].concat();
            let is_on_course = !is_choice || mind.known == advice.form.stages[stage as usize].known[0];
            if is_on_course && met.number(&key, hash_bytes(0, &key)).1 {
                waiting.push_back((reached.len(), at, mind, Some(pause)));
                reached.push(Reached { parent, branch, passed });
            }
        }
        if 4 * met.bytes() > budget.settings.memory {
            break;
        }
    }
    Err(Halt::Limit(Limit::Memory))
}

fn split(reached: &[Reached], mut last: usize, lead: usize) -> (Vec<Branch>, Vec<Branch>) {
    let mut parts = [Vec::new(), Vec::new()];
    while last != 0 {
        let Reached { parent, branch, .. } = reached[last];
        parts[usize::from(reached[parent].passed >= lead)].extend(branch);
        last = parent;
    }
    parts.map(|part| part.into_iter().rev().collect()).into()
}
