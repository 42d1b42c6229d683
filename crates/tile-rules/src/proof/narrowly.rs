//! Settles a claim case by case, where the rules are many and few of them bear on it.
//!
//! All claims but a gap need one of a few rules to match at the origin. Each of those is a case, with a window of its own
//! that is given the rule's pattern. The cases cover the claim, so it is impossible if it is so in all of them.

use super::Prover;
use super::claim::Claim;
use super::lookup::rules_of;
use super::search::Verdict;
use super::window::Window;

/// The cases of a claim may hold one in so many of its pass's rules, and so many more for each case. Past that, the window
/// with all rules is quicker, since it is built once and remembers what it has learned. Chosen by timing checks of 400
/// random rules that overlap to various degrees; four times more or less changes little.
const SHARE_OF_RULES: usize = 16;
const RULES_TO_A_CASE: usize = 32;
/// In a pass with fewer, no question takes long.
const LEAST_RULES: usize = 512;
/// Most of a question's work is kept for the window with all rules.
const SHARE_OF_WORK: u64 = 100;

impl Prover<'_> {
    /// `None` leaves the claim to the window with all rules. Takes away the `conflicts` that it used.
    pub(super) fn settle_narrowly(&self, claim: Claim, conflicts: &mut u64) -> Option<Verdict> {
        let all = self.set.table().passes[self.pass_of(claim)?].rules.len();
        if all < LEAST_RULES {
            return None;
        }
        let mut own = *conflicts / SHARE_OF_WORK;
        *conflicts -= own;
        let verdict = self.by_cases(claim, all / SHARE_OF_RULES, &mut own);
        *conflicts += own;
        verdict
    }

    fn by_cases(&self, claim: Claim, mut room: usize, conflicts: &mut u64) -> Option<Verdict> {
        let set = self.set;
        let cases: &[(usize, usize)] = match claim {
            Claim::Gap(_) => return None,
            Claim::Fires(source) | Claim::Matches(source) | Claim::Conflict(source) | Claim::Torn(source) => {
                &rules_of(set, source).map(|rule| (set.sources[source].pass, rule)).collect::<Vec<_>>()
            }
            Claim::Shows(id) | Claim::Seam(id) => self.lookup.tiles.get(&id).map_or(&[], |uses| &uses.rules),
        };
        for &(pass, rule) in cases {
            let tests = &set.table().passes[pass].rules[rule].tests;
            let mut window = Window::given(set, self.lookup.clone(), tests, room + RULES_TO_A_CASE);
            match window.settle(claim, conflicts) {
                Verdict::Impossible => room = window.room?,
                Verdict::Shown(witness) => return Some(Verdict::Shown(witness)),
                Verdict::Undecided(_) => return None,
            }
        }
        Some(Verdict::Impossible)
    }
}
