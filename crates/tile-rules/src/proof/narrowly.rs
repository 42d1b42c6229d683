//! Settles a claim case by case, where the rules are many and few of them bear on it.
//!
//! All claims but a gap need one of a few rules to match at the origin. Each of those is a case, with a window of its own
//! that is given the rule's pattern. The cases cover the claim, so it is impossible if it is so in all of them.
//!
//! The window with all rules may see at once what holds for every case. So it gets a turn whenever the work on the cases
//! has doubled, and the two together never take many times as long as the better one.

use super::Prover;
use super::claim::Claim;
use super::lookup::rules_of;
use super::search::Verdict;
use super::window::Window;

/// In a pass with fewer, no question takes long.
const LEAST_RULES: usize = 512;
/// The cases of a claim may hold one in so many of its pass's rules, and so many more for each case. Past that, the
/// window with all rules is quicker, since it is built once and remembers what it has learned. Chosen by timing checks
/// of 400 and 4,000 random rules that overlap to various degrees.
const SHARE_OF_RULES: usize = 8;
const RULES_TO_A_CASE: usize = 32;
/// The first turn comes when the cases have had so many variables for each rule of the pass. A turn has as many
/// conflicts as that number, since a conflict among all rules takes about as long as making a variable for each.
const FIRST_TURN: usize = 16;
/// Most of a question's work is kept for when the cases do not settle it.
const SHARE_OF_WORK: u64 = 20;

impl Prover<'_> {
    /// `None` leaves the claim to the window with all rules. Takes away the `conflicts` that it used.
    pub(super) fn settle_narrowly(&mut self, claim: Claim, conflicts: &mut u64) -> Option<Verdict> {
        let all = self.set.table().passes[self.pass_of(claim)?].rules.len();
        if all < LEAST_RULES {
            return None;
        }
        with_share(conflicts, *conflicts / SHARE_OF_WORK, |own| self.by_cases(claim, all, own))
    }

    fn by_cases(&mut self, claim: Claim, all: usize, conflicts: &mut u64) -> Option<Verdict> {
        let (set, lookup) = (self.set, self.lookup.clone());
        let cases: &[(usize, usize)] = match claim {
            Claim::Gap(_) => return None,
            Claim::Fires(source) | Claim::Matches(source) | Claim::Conflict(source) | Claim::Torn(source) => {
                &rules_of(set, source).map(|rule| (set.sources[source].pass, rule)).collect::<Vec<_>>()
            }
            Claim::Shows(id) | Claim::Seam(id) => &lookup.tiles.get(&id)?.rules,
        };
        let (mut room, mut variables, mut turn) = (all / SHARE_OF_RULES, 0, FIRST_TURN);
        for &(pass, rule) in cases {
            if variables >= turn * all {
                let (verdict, left) = with_share(conflicts, turn as u64, |own| (self.settle_widely(claim, own), *own));
                if left > 0 || !matches!(verdict, Verdict::Undecided(_)) {
                    return Some(verdict);
                }
                turn *= 2;
            }
            let tests = &set.table().passes[pass].rules[rule].tests;
            let mut window = Window::given(set, lookup.clone(), tests, room + RULES_TO_A_CASE);
            match window.settle(claim, conflicts) {
                Verdict::Impossible => (room, variables) = (window.room?, variables + window.circuit.variables()),
                Verdict::Shown(witness) => return Some(Verdict::Shown(witness)),
                Verdict::Undecided(_) => return None,
            }
        }
        Some(Verdict::Impossible)
    }
}

/// Lends a part of the conflicts, and takes back those that were not used.
fn with_share<T>(conflicts: &mut u64, most: u64, work: impl FnOnce(&mut u64) -> T) -> T {
    let mut own = most.min(*conflicts);
    *conflicts -= own;
    let done = work(&mut own);
    *conflicts += own;
    done
}
