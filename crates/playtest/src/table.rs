//! Plays a game one pause at a time, so that bots can choose and an onlooker can watch.

use minmaxer_game::{Branch, Branches, Fault, Game, LONGEST_PLAY, Pause, Played, Player, Playout, Runner, Site};

use crate::{Bots, Company, Dice};

/// Any game as a [`Playout`]. Seats without a bot choose at random.
#[derive(Clone, Copy)]
pub struct Stepped<'g> {
    pub game: &'g dyn Game,
    pub bots: &'g [&'g dyn Bots],
}

pub trait Onlooker {
    /// Is asked first at each roll. Returns whether the pause is no part of the play, but there for its sake.
    fn glances(&mut self, site: Site, game: &dyn Game, at: &[u8], gains: &mut [f64]) -> bool;

    fn choice(&mut self, site: Site, player: Player, options: &Branches, taken: Branch);
}

impl Onlooker for () {
    fn glances(&mut self, _: Site, _: &dyn Game, _: &[u8], _: &mut [f64]) -> bool {
        false
    }

    fn choice(&mut self, _: Site, _: Player, _: &Branches, _: Branch) {}
}

/// The buffers that one thread's plays share.
pub struct Table<'g> {
    game: &'g dyn Game,
    company: Company<'g>,
    at: Vec<u8>,
    branches: Branches,
}

impl Playout for Stepped<'_> {
    fn runner(&self) -> Box<dyn Runner + '_> {
        Box::new(Table::new(*self))
    }
}

impl Runner for Table<'_> {
    fn play(&mut self, from: Option<&[u8]>, seed: u64, gains: &mut [f64]) -> Result<Played, Fault> {
        let Some(from) = from else { return self.watched(seed, gains, &mut ()) };
        self.at.copy_from_slice(from);
        // Only bots and onlookers ask which choice it is, and they follow plays from the start.
        self.play_on(Pause::Choice { site: Site(0), player: Player(0) }, seed, gains, &mut ())
    }
}

impl<'g> Table<'g> {
    pub fn new(Stepped { game, bots }: Stepped<'g>) -> Self {
        Table { game, company: Company::new(bots), at: vec![0; game.shape().size], branches: Branches::default() }
    }

    pub fn watched(&mut self, seed: u64, gains: &mut [f64], onlooker: &mut impl Onlooker) -> Result<Played, Fault> {
        self.company.begin(seed);
        let pause = self.game.start(&mut self.at, gains)?;
        self.play_on(pause, seed, gains, onlooker)
    }

    fn play_on(
        &mut self,
        mut pause: Pause,
        seed: u64,
        gains: &mut [f64],
        onlooker: &mut impl Onlooker,
    ) -> Result<Played, Fault> {
        let (game, mut dice, mut played) = (self.game, Dice::new(seed), Played::default());
        let (mut steps, mut glances) = (0, 0);
        // A loop may go round without any choice or roll, and still be glanced at.
        while steps <= LONGEST_PLAY && glances <= 4 * LONGEST_PLAY {
            let branch = match pause {
                Pause::End | Pause::DeadEnd => return Ok(Played { finished: pause == Pause::End, ..played }),
                Pause::Luck { site } if onlooker.glances(site, game, &self.at, gains) => {
                    glances += 1;
                    pause = game.step(&mut self.at, Branch(0), gains)?;
                    continue;
                }
                Pause::Luck { site } => {
                    game.branches(&self.at, &mut self.branches)?;
                    if self.branches.count() == 0 {
                        return Ok(played);
                    }
                    let for_bots = game.shape().sites[site.0 as usize].for_bots;
                    let outcome = dice.roll(&self.branches, for_bots);
                    if !for_bots {
                        played.rolls += 1;
                        self.company.follow(outcome);
                    }
                    outcome
                }
                Pause::Choice { site, player } => {
                    game.branches(&self.at, &mut self.branches)?;
                    if self.branches.count() == 0 {
                        return Ok(played);
                    }
                    let taken = dice.choose(self.company.narrow(player, &self.branches)?.unwrap_or(&self.branches));
                    onlooker.choice(site, player, &self.branches, taken);
                    played.choices += 1;
                    self.company.follow(taken);
                    taken
                }
            };
            steps += 1;
            pause = game.step(&mut self.at, branch, gains)?;
        }
        Err(Fault::Endless)
    }
}
