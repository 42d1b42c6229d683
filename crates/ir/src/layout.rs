//! Where each live slot lies in a position.
//!
//! Rows come first, so that code can change them where they lie. The site follows, and then the scalars. Each slot has
//! one place for the whole play, which scalars share if no site holds both. All else is 0, so equal positions have
//! equal bytes.

use std::collections::{BTreeMap, BTreeSet};

use minmaxer_game::{Site, Variable};

use crate::passes::Liveness;
use crate::{Kind, Program, Range, Slot, SlotId};

/// The largest position.
pub const MOST_POSITION_BYTES: usize = 1 << 20;

/// How much room to give whole numbers whose range is not known.
///
/// Most stay small, so each starts narrow. Stores are checked; after `Fault::Outgrown`, widen and build again.
#[derive(Clone, Debug, Default)]
pub struct Widths {
    /// Each slot that has outgrown its room, as often as it did.
    outgrown: Vec<SlotId>,
}

impl Widths {
    /// Each build costs time, so after this many, everything gets full room.
    const PATIENCE: usize = 6;

    /// Room for any value.
    pub fn full() -> Self {
        Widths { outgrown: vec![SlotId(0); Self::PATIENCE] }
    }

    /// Takes the number in `Fault::Outgrown`.
    pub fn widen(&mut self, number: u32) {
        self.outgrown.push(SlotId(number));
    }

    fn bytes(&self, slot: &Slot) -> usize {
        let known = [1, 2, 4].into_iter().find(|&bytes| holds(bytes).covers(slot.range)).unwrap_or(8);
        if slot.kind == Kind::Real || self.outgrown.len() >= Self::PATIENCE {
            return known;
        }
        known.min(2 << self.outgrown.iter().filter(|&&origin| origin == slot.origin).count())
    }
}

/// The whole numbers that fit in so many bytes.
fn holds(bytes: usize) -> Range {
    let spare = 64 - 8 * bytes;
    Range(i64::MIN >> spare, i64::MAX >> spare)
}

/// A slot's room in a position: signed, little-endian cells.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub slot: SlotId,
    pub offset: usize,
    /// Of one cell: 1, 2, 4 or 8.
    pub bytes: usize,
    pub cells: usize,
}

impl Field {
    pub fn holds(&self) -> Range {
        holds(self.bytes)
    }

    pub fn end(&self) -> usize {
        self.offset + self.bytes * self.cells
    }
}

#[derive(Clone, Debug)]
pub struct Layout {
    /// A multiple of 8.
    pub size: usize,
    pub rows: Vec<Field>,
    /// Where the site's number lies, counted from 1, as an unsigned cell of `site_bytes`. 0 is the start of play.
    pub site_offset: usize,
    pub site_bytes: usize,
    /// `None` for a site that cannot be reached.
    pub sites: Vec<Option<SiteLayout>>,
    /// Slots that are read before they are written, and must start at 0.
    pub zeroed: Vec<SlotId>,
}

#[derive(Clone, Debug)]
pub struct SiteLayout {
    /// In the order in which they lie.
    pub scalars: Vec<Field>,
    pub live_rows: BTreeSet<SlotId>,
}

impl Layout {
    pub(crate) fn new(program: &Program, liveness: &Liveness, widths: &Widths) -> Layout {
        let changes = |slot: &SlotId| program.slot(*slot).data.is_none();
        let is_row = |slot: &SlotId| program.slot(*slot).cells.is_some();
        let widest_first = |slots: BTreeSet<SlotId>| {
            let field = |id: SlotId| {
                let slot = program.slot(id);
                Field { slot: id, offset: 0, bytes: widths.bytes(slot), cells: slot.cells.unwrap_or(1) as usize }
            };
            let mut fields: Vec<Field> = slots.into_iter().map(field).collect();
            fields.sort_by_key(|field| std::cmp::Reverse(field.bytes));
            fields
        };
        let held = || liveness.at_site.iter().flatten().flatten().copied().filter(changes);
        let (mut rows, mut site_offset) = (widest_first(held().filter(is_row).collect()), 0);
        for row in &mut rows {
            row.offset = site_offset;
            site_offset = row.end();
        }
        let site_bytes = if program.sites.len() < 256 { 1 } else { 4 };

        let mut holders: BTreeMap<SlotId, Vec<usize>> = BTreeMap::new();
        for (site, live) in liveness.at_site.iter().enumerate() {
            live.iter().flatten().for_each(|&slot| holders.entry(slot).or_default().push(site));
        }
        let new_site = |live: &BTreeSet<SlotId>| SiteLayout {
            scalars: Vec::new(),
            live_rows: live.iter().copied().filter(is_row).filter(changes).collect(),
        };
        let mut sites: Vec<Option<SiteLayout>> =
            liveness.at_site.iter().map(|live| live.as_ref().map(new_site)).collect();
        // Stacking the longest-lived first leaves few gaps, since lifetimes mostly nest.
        let mut scalars = widest_first(held().filter(|slot| !is_row(slot)).collect());
        scalars.sort_by_key(|field| std::cmp::Reverse(holders[&field.slot].len()));
        let mut size = site_offset + site_bytes;
        for mut field in scalars {
            let ends = holders[&field.slot].iter().filter_map(|&site| sites[site].as_ref()?.scalars.last());
            field.offset = ends.map(Field::end).max().unwrap_or(site_offset + site_bytes);
            size = size.max(field.end());
            holders[&field.slot]
                .iter()
                .for_each(|&site| sites[site].iter_mut().for_each(|site| site.scalars.push(field)));
        }
        let zeroed = liveness.at_start.iter().copied().filter(changes).collect();
        Layout { size: size.next_multiple_of(8), rows, site_offset, site_bytes, sites, zeroed }
    }

    pub(crate) fn holds(&self, site: Site, slot: SlotId) -> bool {
        self.sites[site.0 as usize].iter().flat_map(|site| self.fields(site)).any(|field| field.slot == slot)
    }

    pub(crate) fn holds_no_more_than(&self, other: &Layout) -> bool {
        let held = |layout: &Layout, site: &Option<SiteLayout>| -> BTreeSet<SlotId> {
            site.iter().flat_map(|site| layout.fields(site)).map(|field| field.slot).collect()
        };
        self.sites.iter().zip(&other.sites).all(|(ours, theirs)| held(self, ours).is_subset(&held(other, theirs)))
    }

    /// All that a position holds while paused at a site.
    pub fn fields<'a>(&'a self, site: &'a SiteLayout) -> impl Iterator<Item = &'a Field> {
        self.rows.iter().filter(|row| site.live_rows.contains(&row.slot)).chain(&site.scalars)
    }

    pub(crate) fn variables(&self, program: &Program, site: &SiteLayout) -> Vec<Variable> {
        let mut named: BTreeMap<&str, Vec<std::ops::Range<usize>>> = BTreeMap::new();
        for field in self.fields(site) {
            if let Some(name) = &program.slot(field.slot).name {
                named.entry(name).or_default().push(field.offset..field.end());
            }
        }
        named.into_iter().map(|(name, bytes)| Variable { name: name.to_string(), bytes }).collect()
    }
}
