//! The truth about a maze, in whole numbers and by methods that share nothing with the solver.

use minmaxer_game::Game;

use crate::maze::{Leads, Maze};

#[derive(Debug, PartialEq)]
pub enum Truth {
    Best { codes: Vec<i64>, results: Vec<i64>, tied: bool },
    Infeasible,
    Unbounded,
}

/// Lists every play of a maze without loops.
pub fn brute_force(maze: &Maze) -> Truth {
    fn walk(maze: &Maze, room: usize, codes: Vec<i64>, results: Vec<i64>, plays: &mut Vec<(Vec<i64>, Vec<i64>)>) {
        for door in &maze.rooms[room] {
            let (codes, results) = ([&codes[..], &[door.code]].concat(), add(&results, &door.gains));
            match door.leads {
                Leads::Room(next) => walk(maze, next, codes, results, plays),
                Leads::End => plays.push((codes, results)),
                Leads::DeadEnd | Leads::Fault => {}
            }
        }
    }
    let mut plays = Vec::new();
    walk(maze, 0, Vec::new(), vec![0; maze.shape().results], &mut plays);
    let Some(results) = plays.iter().map(|play| play.1.clone()).max() else { return Truth::Infeasible };
    plays.retain(|play| play.1 == results);
    let codes = plays.iter().map(|play| play.0.clone()).min_by_key(Vec::len).unwrap();
    Truth::Best { codes, results, tied: plays.len() > 1 }
}

/// Works back from the end: the best results, and the number of plays that have them, within so many choices.
///
/// Gains are small, so a loop that helps shows within a number of choices that goes with the number of rooms.
pub fn by_horizons(maze: &Maze) -> Truth {
    type Values = Vec<Option<(Vec<i64>, u64)>>;
    let through = |values: &Values, leads: Leads, gains: &[i64]| match leads {
        Leads::Room(next) => values[next].as_ref().map(|(results, plays)| (add(results, gains), *plays)),
        Leads::End => Some((gains.to_vec(), 1)),
        Leads::DeadEnd | Leads::Fault => None,
    };
    let rooms = maze.rooms.len();
    let mut horizons: Vec<Values> = vec![vec![None; rooms]];
    for _ in 0..40 * rooms + 40 {
        let value = |room: usize| {
            let offers = maze.rooms[room].iter().filter_map(|door| through(horizons.last()?, door.leads, &door.gains));
            let best = offers.clone().map(|offer| offer.0).max()?;
            let plays: u64 = offers.filter(|offer| offer.0 == best).map(|offer| offer.1).sum();
            Some((best, plays.min(2)))
        };
        horizons.push((0..rooms).map(value).collect());
    }
    let Some((results, plays)) = horizons.last().unwrap()[0].clone() else { return Truth::Infeasible };
    let length = horizons.iter().position(|values| values[0].as_ref().is_some_and(|value| value.0 == results)).unwrap();
    if length > rooms {
        return Truth::Unbounded;
    }
    let (mut room, mut codes) = (0, Vec::new());
    for left in (0..length).rev() {
        let wanted = horizons[left + 1][room].as_ref().map(|value| value.0.clone());
        let mut doors = maze.rooms[room].iter();
        let door = doors
            .find(|door| through(&horizons[left], door.leads, &door.gains).map(|offer| offer.0) == wanted)
            .unwrap();
        codes.push(door.code);
        if let Leads::Room(next) = door.leads {
            room = next;
        }
    }
    Truth::Best { codes, results, tied: plays > 1 }
}

pub fn can_fault(maze: &Maze) -> bool {
    let (mut seen, mut next) = (vec![0], 0);
    while let Some(&room) = seen.get(next) {
        for door in &maze.rooms[room] {
            match door.leads {
                Leads::Fault => return true,
                Leads::Room(room) if !seen.contains(&room) => seen.push(room),
                _ => {}
            }
        }
        next += 1;
    }
    false
}

fn add(a: &[i64], b: &[i64]) -> Vec<i64> {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}
