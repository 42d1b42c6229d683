//! Searches for the key that is next to what is wanted. They pass over keys of another type.

use std::mem::discriminant;
use std::rc::Rc;

use crate::calculation::{Calculation, Flow, Got, steps};
use crate::graph::{Comparison, Number, ONE, Operation, ZERO};
use crate::value::{Plain, Value};

/// Reads the key at a place, from 0.
type Key<'k> = &'k dyn Fn(&mut Calculation<'_>, u32) -> Flow<Value>;

/// A row or a column of keys. Its searches give a place from 1, or 0 if there is none.
pub(super) struct Line<'k> {
    pub keys: &'k Got,
    pub count: u32,
    pub key: Key<'k>,
}

/// The keys that may be of a wanted type.
struct Alike {
    places: Rc<Vec<u32>>,
    /// Only so many of the places count.
    within: usize,
    /// Whether the decisions cannot make any of them another type.
    are_sure: bool,
}

impl Line<'_> {
    pub fn sorted(&self, c: &mut Calculation<'_>, wanted: &Value, side: Comparison) -> Flow<Number> {
        let (mut types, mut found) = (Vec::new(), None);
        for (_, sample) in wanted.cases().filter(|(_, plain)| !matches!(plain, Plain::Blank | Plain::Error(_))) {
            if types.contains(&discriminant(sample)) {
                continue;
            }
            types.push(discriminant(sample));
            let Alike { places, within, are_sure } = self.alike(c, &sample.clone().into())?;
            let own = match are_sure {
                true => halved(c, &places[..within], self.key, wanted, side, 0.0)?,
                false => self.halved_by_rank(c, &places[..within], (wanted, sample), side)?,
            };
            let applies = c.graph.is(wanted, |plain| is_like(plain, sample));
            found = Some(found.map_or(own, |others| c.graph.select(applies, own, others)));
        }
        // An empty cell or an error passes no key, so for those any of the searches comes to 0.
        Ok(found.unwrap_or(ZERO))
    }

    pub fn nearest(&self, c: &mut Calculation<'_>, wanted: &Value, side: Comparison) -> Flow<Number> {
        let Alike { places, within, .. } = self.alike(c, wanted)?;
        nearest(c, &places[..within], self.key, wanted, side)
    }

    fn alike(&self, c: &mut Calculation<'_>, wanted: &Value) -> Flow<Alike> {
        if let Some((places, within)) = c.alike(self.keys, self.count, wanted)? {
            return Ok(Alike { places, within, are_sure: true });
        }
        let (mut places, mut are_sure) = (Vec::new(), true);
        let is_wanted = |(_, own): (Number, &Plain)| wanted.cases().any(|(_, other)| is_like(own, other));
        for place in 0..self.count {
            let key = (self.key)(c, place)?;
            if key.cases().any(is_wanted) {
                places.push(place);
                are_sure &= key.cases().all(is_wanted);
            }
        }
        Ok(Alike { within: places.len(), places: Rc::new(places), are_sure })
    }

    /// [`halved`], where the decisions say which keys are of the sample's type, and so which one is in the middle.
    fn halved_by_rank(
        &self,
        c: &mut Calculation<'_>,
        places: &[u32],
        (wanted, sample): (&Value, &Plain),
        side: Comparison,
    ) -> Flow<Number> {
        // A key's rank is its place, from 1, among those that are there.
        let (mut keys, mut rank) = (Vec::new(), ZERO);
        for &place in places {
            let key = (self.key)(c, place)?;
            let is_there = c.graph.is(&key, |plain| is_like(plain, sample));
            rank = c.graph.add(rank, is_there);
            keys.push((place, rank, is_there, c.matches(side, &key, wanted, false)));
        }
        // Once nothing lies between these, further rounds leave `passed` as it is.
        let (mut passed, mut last) = (ZERO, rank);
        for _ in 0..=places.len().ilog2() {
            c.spend(steps::ELEMENT * keys.len() as u64)?;
            let ends = c.graph.sum([passed, ONE, last]);
            let half = c.graph.multiply(ends, 0.5);
            let (middle, mut is_passed) = (c.graph.unary(Operation::Floor, half), ZERO);
            for &(_, rank, _, passes) in &keys {
                let is_middle = c.graph.binary(Operation::Equal, rank, middle);
                let passes = c.graph.both(passes, is_middle);
                is_passed = c.graph.either(is_passed, passes);
            }
            let before = c.graph.subtract(middle, ONE);
            (passed, last) = (c.graph.select(is_passed, middle, passed), c.graph.select(is_passed, last, before));
        }
        Ok(keys.into_iter().fold(ZERO, |others, (place, rank, is_there, _)| {
            let is_last = c.graph.binary(Operation::Equal, rank, passed);
            let is_found = c.graph.both(is_there, is_last);
            c.graph.select(is_found, f64::from(place + 1), others)
        }))
    }
}

fn is_like(one: &Plain, other: &Plain) -> bool {
    discriminant(one) == discriminant(other)
}

/// As Excel searches, so that keys that are out of order give what they give there.
fn halved(
    c: &mut Calculation<'_>,
    places: &[u32],
    key: Key<'_>,
    wanted: &Value,
    side: Comparison,
    before: f64,
) -> Flow<Number> {
    if places.is_empty() {
        return Ok(before.into());
    }
    let middle = (places.len() - 1) / 2;
    let (own, place) = (key(c, places[middle])?, f64::from(places[middle] + 1));
    let is_passed = c.matches(side, &own, wanted, false);
    let later = if is_passed == ZERO { ZERO } else { halved(c, &places[middle + 1..], key, wanted, side, place)? };
    let earlier = if is_passed == ONE { ZERO } else { halved(c, &places[..middle], key, wanted, side, before)? };
    Ok(c.graph.select(is_passed, later, earlier))
}

fn nearest(c: &mut Calculation<'_>, places: &[u32], key: Key<'_>, wanted: &Value, side: Comparison) -> Flow<Number> {
    let Some(&first) = places.first() else { return Ok(ZERO) };
    let (mut place, mut best) = (ZERO, key(c, first)?);
    for &own in places {
        c.spend(steps::ELEMENT)?;
        let (key, own) = (key(c, own)?, f64::from(own + 1));
        let (fits, is_no_nearer) = (c.matches(side, &key, wanted, false), c.matches(side, &key, &best, false));
        let (is_first, is_nearer) = (c.graph.is_zero(place), c.graph.not(is_no_nearer));
        let is_better = c.graph.either(is_first, is_nearer);
        let is_taken = c.graph.both(fits, is_better);
        (place, best) = (c.graph.select(is_taken, own, place), c.graph.pick(is_taken, key, best));
    }
    Ok(place)
}
