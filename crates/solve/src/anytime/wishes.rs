//! An edited plan, and how it is read when the game no longer offers what it says.
//!
//! Each decision has a list of its own, so that an edit to one does not throw the others out of step.

use minmaxer_game::{Branch, Branches, Random, Shape, Site};

use super::habit::{Habit, nearest, shifted};

/// How far down a list [`Repair::Defer`] looks.
const LOOKAHEAD: usize = 32;

/// A choice that was made, or that is wished for.
#[derive(Clone, Copy)]
pub struct Wish {
    pub branch: Branch,
    pub change: Change,
    /// Which list it belongs to.
    pub list: u32,
    /// The [`width`](super::habit::width) of the choice; 0 if it was forced.
    pub width: f32,
    pub is_real: bool,
    /// Whether it was the last option, as when all that is left is spent.
    pub is_top: bool,
    /// Whether the next choice no longer offered it, as when a building is finished.
    pub is_spent: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    None,
    /// Any other option.
    Other,
    /// Any option.
    Any,
    /// The same as the choice before.
    Again,
    Shift(f32),
}

/// What becomes of a wish that is not legal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repair {
    /// Another option takes its place. This suits a choice for each item or turn.
    Substitute,
    /// The next wish takes its place, and what was taken until it ran out is so again. This suits projects.
    Skip,
    /// It waits until it is legal. This suits orders and routes.
    Defer,
    /// The commonest option is a way to pass, taken only until the next other wish is legal. This suits saving up.
    Await,
}

impl Repair {
    pub const ALL: [Repair; 4] = [Repair::Substitute, Repair::Skip, Repair::Defer, Repair::Await];
}

pub struct Wishes {
    /// For each site.
    list_numbers: Vec<u32>,
    lists: Vec<List>,
    repair: Repair,
    /// For choices past the end of a list.
    habit: Habit,
}

#[derive(Clone, Default)]
struct List {
    wishes: Vec<Wish>,
    /// How many are used up.
    used: usize,
    previous: Option<Branch>,
    /// Whether to take `previous` again for as long as it is legal.
    persists: bool,
    /// How to pass, under [`Repair::Await`].
    pass: Option<Branch>,
}

impl Wishes {
    pub fn new(shape: &Shape) -> Self {
        let mut decisions: Vec<u32> = shape.sites.iter().map(|site| site.decision).collect();
        decisions.sort_unstable();
        decisions.dedup();
        let number = |decision| decisions.partition_point(|&other| other < decision) as u32;
        Wishes {
            list_numbers: shape.sites.iter().map(|site| number(site.decision)).collect(),
            lists: vec![List::default(); decisions.len().max(1)],
            repair: Repair::Substitute,
            habit: Habit::FIRST_OPTION,
        }
    }

    pub fn lists(&self) -> usize {
        self.lists.len()
    }

    #[inline]
    pub fn list_at(&self, site: Site) -> u32 {
        self.list_numbers.get(site.0 as usize).copied().unwrap_or(0)
    }

    pub fn reset(&mut self, plan: &[Wish], repair: Repair, habit: Habit) {
        (self.repair, self.habit) = (repair, habit);
        for list in &mut self.lists {
            list.wishes.clear();
            (list.used, list.previous, list.persists, list.pass) = (0, None, false, None);
        }
        match &mut self.lists[..] {
            [only] => only.wishes.extend_from_slice(plan),
            lists => plan.iter().for_each(|&wish| lists[wish.list as usize].wishes.push(wish)),
        }
        if repair == Repair::Await {
            self.lists.iter_mut().for_each(List::drop_passes);
        }
    }

    pub fn list_mut(&mut self, list: u32) -> &mut Vec<Wish> {
        &mut self.lists[list as usize].wishes
    }

    /// There must be an option.
    #[inline]
    pub fn choose(&mut self, list: u32, options: &Branches, random: &mut Random) -> Branch {
        let list = &mut self.lists[list as usize];
        let branch = list.next(self.repair, options, random);
        *list.previous.insert(branch.unwrap_or_else(|| self.habit.choose(options, list.previous, random)))
    }
}

impl List {
    /// Finds the majority, if there is one, by Boyer and Moore's vote.
    fn drop_passes(&mut self) {
        let (mut pass, mut lead) = (Branch(0), 0);
        for wish in &self.wishes {
            pass = if lead == 0 { wish.branch } else { pass };
            lead += if wish.branch == pass { 1 } else { -1 };
        }
        self.pass = Some(pass);
        self.wishes.retain(|wish| wish.branch != pass || wish.change != Change::None);
    }

    #[inline]
    fn next(&mut self, repair: Repair, options: &Branches, random: &mut Random) -> Option<Branch> {
        if let Some(wish) = self.wishes.get(self.used)
            && wish.change == Change::None
            && !(self.persists || (repair == Repair::Skip && wish.is_top && wish.is_amount()))
            && options.contains(wish.branch)
        {
            self.used += 1;
            self.persists = repair == Repair::Skip && wish.is_spent;
            return Some(wish.branch);
        }
        self.next_with_care(repair, options, random)
    }

    /// The whole rule, of which `next` takes the commonest case by itself.
    #[inline(never)]
    fn next_with_care(&mut self, repair: Repair, options: &Branches, random: &mut Random) -> Option<Branch> {
        let previous = self.previous;
        let again = || previous.filter(|&previous| options.contains(previous));
        if std::mem::take(&mut self.persists) && again().is_some() {
            self.persists = true;
            return previous;
        }
        let is_legal = |wish: &Wish| match wish.change {
            Change::None => options.contains(wish.branch) || !options.is_listed(),
            Change::Again => again().is_some(),
            Change::Other | Change::Any | Change::Shift(_) => true,
        };
        let rest = &mut self.wishes[self.used..];
        let is_next_legal = rest.first().is_some_and(is_legal);
        if let Some(pass) = self.pass.filter(|&pass| !is_next_legal && options.contains(pass)) {
            return Some(pass);
        }
        let next = rest.first()?;
        if !is_next_legal && repair != Repair::Substitute {
            // A forced choice says nothing against the wish, which may be meant for the next free one.
            if options.count() == 1 && next.width > 0.0 {
                return None;
            }
            if repair == Repair::Skip {
                self.used += rest.iter().position(is_legal)?;
            } else {
                let found = rest.iter().take(LOOKAHEAD).position(is_legal)?;
                rest[..=found].rotate_right(1);
            }
        }
        let wish = self.wishes[self.used];
        self.used += 1;
        self.persists = repair == Repair::Skip && wish.is_spent;
        Some(match wish.change {
            Change::None if repair == Repair::Skip && wish.is_top && wish.is_amount() => {
                options.get(options.count() - 1)
            }
            Change::None if options.contains(wish.branch) => wish.branch,
            Change::None if wish.is_amount() || !options.is_listed() => nearest(options, wish.branch),
            Change::None | Change::Any => options.any_option(random),
            Change::Again => again().unwrap_or_else(|| options.any_option(random)),
            Change::Other => other(options, wish.branch, random),
            Change::Shift(shift) => shifted(options, nearest(options, wish.branch), shift.into()),
        })
    }
}

impl Wish {
    /// Whether the choice is likely to be of a number, so that near options have near effects.
    pub fn is_amount(&self) -> bool {
        self.is_real || self.width >= 12.0
    }
}

fn other(options: &Branches, branch: Branch, random: &mut Random) -> Branch {
    if options.count() == 1 || options.interval().is_some() || !options.contains(branch) {
        return options.any_option(random);
    }
    let drawn = options.get(random.below(options.count() - 1));
    if drawn == branch { options.get(options.count() - 1) } else { drawn }
}
