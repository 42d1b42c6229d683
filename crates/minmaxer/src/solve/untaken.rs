//! The options that a plan never takes, which a designer may want to make cheaper or stronger.

use std::collections::BTreeSet;

use minmaxer_answers::{Play, Untaken, Value, build};
use minmaxer_ir::{Program, SiteKind};

use crate::play::{Ask, Playing};

/// Among more numbers or sets than this, it is no news that some are never taken.
const MOST_OFFERED: usize = 12;

/// What each decision offered along a plan, in the order in which they are first made.
pub(super) struct Offers<'r> {
    program: &'r Program,
    decisions: Vec<Decision<'r>>,
}

struct Decision<'r> {
    /// Without its keys.
    name: &'r str,
    /// Of the type that it ranges over. They count even where no `where` let them be offered.
    members: Vec<Value>,
    /// `None` once there are too many.
    offered: Option<Vec<Value>>,
    /// Each time that it is made, as an index into the plan.
    made: Vec<usize>,
}

impl<'r> Offers<'r> {
    pub fn new(program: &'r Program) -> Self {
        Offers { program, decisions: Vec::new() }
    }

    /// To be shown each choice of the plan in turn.
    pub fn see(&mut self, playing: &mut Playing<'r>, ask: &Ask<'r>) {
        let SiteKind::Choice { name, among, .. } = &ask.site.kind else { return };
        let index = self.decisions.iter().map(|decision| decision.made.len()).sum();
        let at = self.decisions.iter().position(|decision| decision.name == name).unwrap_or_else(|| {
            self.decisions.push(Decision { name, members: Vec::new(), offered: Some(Vec::new()), made: Vec::new() });
            self.decisions.len() - 1
        });
        let decision = &mut self.decisions[at];
        decision.made.push(index);
        if let Some(family) = among.filter(|_| decision.members.is_empty()) {
            let members = &self.program.families[family.index as usize].members;
            decision.members = members.iter().cloned().map(Value::Member).collect();
        }
        let count = playing.branches.count();
        let are_few = count <= MOST_OFFERED as u64 && playing.branches.interval().is_none();
        decision.offered = decision.offered.take().filter(|_| are_few).and_then(|mut offered| {
            for index in 0..count {
                let option = playing.value_of(ask, playing.branches.get(index))?;
                if !offered.contains(&option) {
                    offered.push(option);
                }
            }
            (offered.len() <= MOST_OFFERED).then_some(offered)
        });
    }

    pub fn untaken(self, play: &Play) -> Vec<Untaken> {
        let plan: Vec<&Value> = play.plan().map(|(_, option)| option).collect();
        // A decision that is made once leaves all but one of its options, which goes without saying.
        let repeated = self.decisions.into_iter().filter(|decision| decision.made.len() > 1);
        let untaken = repeated.map(|Decision { name, members, offered, made }| {
            let taken: BTreeSet<String> = made.iter().map(|&index| plan[index].key()).collect();
            let mut others = offered.unwrap_or_default();
            others.retain(|option| !members.contains(option));
            if others.iter().all(|option| option.number().is_some()) {
                others.sort_by(|one, other| one.number().unwrap_or(0.0).total_cmp(&other.number().unwrap_or(0.0)));
            }
            let options = members.into_iter().chain(others).filter(|option| !taken.contains(&option.key()));
            build!(Untaken { decision: name.to_string(), options: options.collect() })
        });
        untaken.filter(|untaken| !untaken.options.is_empty()).collect()
    }
}
