//! How to choose with nothing to go by.
//!
//! Uniform choices rarely finish a building or stay within a budget. So each play draws a habit, and keeps to it.

use minmaxer_game::{Branch, Branches, Random};

use crate::hash::mix;

#[derive(Clone, Copy)]
pub struct Habit {
    /// The chance of taking the same option as the last time at this decision.
    repeat: f64,
    lean: Lean,
    /// The chance of following the lean.
    strength: f64,
}

#[derive(Clone, Copy)]
enum Lean {
    First,
    Last,
    /// Towards the code nearest 0, which for an amount means taking little.
    Little,
    /// Towards the options that come early in an order drawn by this seed, which gives a walk a direction.
    Taste(u64),
}

impl Habit {
    /// The cheapest option is often listed first, so this is the likeliest to be allowed.
    pub const FIRST_OPTION: Habit = Habit { repeat: 0.0, lean: Lean::First, strength: 1.0 };

    pub fn draw(random: &mut Random) -> Habit {
        Habit {
            repeat: [0.0, 0.0, 0.5, 0.8, 0.95, 1.0][random.index(6)],
            lean: [Lean::First, Lean::Last, Lean::Little, Lean::Taste(random.bits())][random.index(4)],
            strength: [0.0, 0.5, 0.9, 1.0, 1.0][random.index(5)],
        }
    }

    /// There must be an option.
    #[inline]
    pub fn choose(self, options: &Branches, previous: Option<Branch>, random: &mut Random) -> Branch {
        if options.count() == 1 {
            return options.get(0);
        }
        if let Some(previous) =
            previous.filter(|&previous| random.fraction() < self.repeat && options.contains(previous))
        {
            return previous;
        }
        if random.fraction() >= self.strength {
            return options.any_option(random);
        }
        match self.lean {
            Lean::First => options.get(0),
            Lean::Last => options.get(options.count() - 1),
            Lean::Taste(seed) => {
                let [a, b] = [options.any_option(random), options.any_option(random)];
                std::cmp::min_by_key(a, b, |branch| mix(seed, branch.0 as u64))
            }
            Lean::Little => {
                let reach = f64::from(width(options)) * libm::exp2(-10.0 * random.fraction());
                shifted(options, nearest(options, Branch(0)), reach * (2.0 * random.fraction() - 1.0))
            }
        }
    }
}

/// How far apart the first and last options are: in options, or along an interval.
#[inline]
pub fn width(options: &Branches) -> f32 {
    match options.interval() {
        Some((low, high)) => ((high - low) as f32).clamp(f32::MIN_POSITIVE, f32::MAX),
        None => ((options.count() - 1).min(i64::MAX as u64) as i64) as f32,
    }
}

/// The option whose code, or real, is nearest to this one's.
pub fn nearest(options: &Branches, branch: Branch) -> Branch {
    match options.interval() {
        Some((low, high)) if branch.real() >= low => Branch::from_real(branch.real().min(high)),
        Some(_) => options.get(0),
        None if options.is_listed() => {
            options.iter().min_by_key(|option| option.0.abs_diff(branch.0)).unwrap_or(branch)
        }
        None => branch.max(options.get(0)).min(options.get(options.count() - 1)),
    }
}

/// The option that lies this far from a legal one, or as near to that as there is.
pub fn shifted(options: &Branches, branch: Branch, shift: f64) -> Branch {
    if options.interval().is_some() {
        return nearest(options, Branch::from_real(branch.real() + shift));
    }
    let index = match options.is_listed() {
        true => options.iter().position(|option| option == branch).unwrap_or(0) as u64,
        false => branch.0.abs_diff(options.get(0).0),
    };
    options.get(index.saturating_add_signed(shift.round() as i64).min(options.count() - 1))
}
