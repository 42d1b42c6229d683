//! Random games given as a table of rooms and doors.

use minmaxer_game::{Branch, Branches, Fault, Game, Pause, Purpose, Random, Shape};

use crate::support::CHOICE;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leads {
    Room(usize),
    End,
    DeadEnd,
    Fault,
}

#[derive(Clone, Debug)]
pub struct Door {
    pub code: i64,
    pub leads: Leads,
    /// In units, so that the oracle can add them exactly.
    pub gains: Vec<i64>,
}

#[derive(Debug)]
pub struct Maze {
    shape: Shape,
    /// Play starts in the first.
    pub rooms: Vec<Vec<Door>>,
    /// 1, or 0.1 to bring in rounding.
    pub unit: f64,
}

#[derive(Clone, Copy)]
pub struct Recipe {
    pub most_rooms: usize,
    pub has_loops: bool,
    pub has_faults: bool,
}

impl Maze {
    pub fn generate(seed: u64, recipe: Recipe) -> Maze {
        let mut random = Random::new(seed, Purpose::Luck);
        let (count, results) = (1 + random.index(recipe.most_rooms), 1 + random.index(3));
        // With gains that are differences of heights, less a toll, no loop gains and some break even.
        let heights: Vec<[i64; 3]> = (0..count).map(|_| [0; 3].map(|_| random.below(9) as i64)).collect();
        let (is_level, reach, exits) = (random.index(3) > 0, 1 + random.index(count), 2 + random.index(count));
        let mut door = |room: usize, number: usize| {
            let target = if recipe.has_loops { random.index(count) } else { room + 1 + random.index(reach) };
            let leads = match random.index(4 * exits) {
                0..3 => Leads::End,
                3 => Leads::DeadEnd,
                4 if recipe.has_faults => Leads::Fault,
                _ if target >= count => Leads::End,
                _ => Leads::Room(target),
            };
            let gain = |term: usize| match leads {
                Leads::Room(target) if is_level => heights[target][term] - heights[room][term] - random.below(3) as i64,
                _ => random.below(6) as i64 - 4,
            };
            let gains = (0..results).map(gain).collect();
            Door { code: 40 - 7 * number as i64, leads, gains }
        };
        let mut widths = Random::new(seed, Purpose::Bots);
        let rooms =
            (0..count).map(|room| (0..[0, 1, 2, 2, 2, 3, 3, 4][widths.index(8)]).map(|n| door(room, n)).collect());
        let rooms = rooms.collect();
        let shape = Shape::new([2, 8, 19, 40, 300][random.index(5)], 1).with_results(results);
        Maze { shape, rooms, unit: [1.0, 0.1][random.index(2)] }
    }

    /// The room is kept in the last bytes, which a comparison that stops short would miss.
    fn doors(&self, at: &[u8]) -> &[Door] {
        &self.rooms[usize::from(u16::from_le_bytes(*at.last_chunk().unwrap()))]
    }
}

impl Game for Maze {
    fn shape(&self) -> &Shape {
        &self.shape
    }

    fn start(&self, at: &mut [u8], _: &mut [f64]) -> Result<Pause, Fault> {
        at.fill(0);
        Ok(CHOICE)
    }

    fn branches(&self, at: &[u8], out: &mut Branches) -> Result<(), Fault> {
        out.clear();
        self.doors(at).iter().for_each(|door| out.push(Branch(door.code), 1.0));
        Ok(())
    }

    fn step(&self, at: &mut [u8], branch: Branch, gains: &mut [f64]) -> Result<Pause, Fault> {
        let door = self.doors(at).iter().find(|door| door.code == branch.0).expect("only legal branches are taken");
        gains.iter_mut().zip(&door.gains).for_each(|(total, &gain)| *total += gain as f64 * self.unit);
        match door.leads {
            Leads::Room(room) => {
                *at.last_chunk_mut().unwrap() = (room as u16).to_le_bytes();
                Ok(CHOICE)
            }
            Leads::End => Ok(Pause::End),
            Leads::DeadEnd => Ok(Pause::DeadEnd),
            Leads::Fault => Err(Fault::Mistake(7)),
        }
    }
}
