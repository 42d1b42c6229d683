//! Best play: hands the rules to the fitting search as a game, and has the interpreter confirm whatever it finds.

pub(crate) mod allocating;
mod bot;
mod bundled;
mod confirming;
mod conflicts;
mod explaining;
mod means;
mod plain;
mod planning;
mod routing;
mod scoring;
mod starts;
mod typical;
mod untaken;
mod weighing;

use minmaxer_answers::{Effort, Failure, Reasons, Solution, build};

pub(crate) use self::bundled::{Allowance, solved_together};
pub(crate) use self::confirming::limit;
pub(crate) use self::plain::{Solved, solved};
pub(crate) use self::planning::{Planned, through_positions};
pub(crate) use self::routing::best_plan;
use crate::files::Files;
use crate::policy::BEST_BOT;
use crate::rules::Rules;
use crate::{Answer, Options, limits, policy};

pub(crate) fn solve(files: &Files, options: &Options) -> Result<Answer<Solution>, Failure> {
    crate::seating::refuse_unfit(&options.bots, false)?;
    if files.is_workbook() {
        return crate::workbook::solve(files, options);
    }
    limits::with_alarm(options, |alarm| {
        let rules = Rules::for_solving(files, options)?;
        policy::check_defined(&rules)?;
        let mut warnings = Vec::new();
        let with_bots = options
            .bots
            .iter()
            .any(|bot| bot != BEST_BOT)
            .then(|| bot::compiled(files, &rules, options))
            .transpose()?;
        let early =
            with_bots.as_ref().map(|bots| bot::without_luck(bots, &rules, options, &alarm.stop)).transpose()?.flatten();
        let (shortfall, start) = early.map_or((None, None), |(shortfall, start)| (Some(shortfall), start));
        let mut reasons = Reasons::default();
        let (verdict, effort, shortfall) = match best_plan(&rules, options, start, alarm, &mut warnings)? {
            Some(planned) => {
                reasons = explaining::reasons(&rules, options, &planned, alarm);
                let Planned { verdict, effort, .. } = planned;
                let late = with_bots
                    .filter(|_| shortfall.is_none())
                    .map(|bots| bot::with_luck(&bots, options, None, &mut warnings));
                (verdict, effort, shortfall.or(late.transpose()?))
            }
            None => weighing::best_policy(&rules, with_bots.as_ref(), options, alarm, &mut warnings)?,
        };
        let solution = build!(Solution { setup: rules.setup.clone(), verdict, effort, shortfall, reasons });
        Ok(rules.answer(solution, warnings))
    })
}

pub(crate) fn effort(effort: minmaxer_solve::Effort) -> Effort {
    build!(Effort { steps: effort.steps, positions: effort.positions })
}
