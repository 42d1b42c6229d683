//! Runs a model's rules on ranges of values, so that one step covers a whole box of positions.
//!
//! This is abstract interpretation over intervals (Cousot and Cousot, "Abstract Interpretation", 1977). A test that
//! could go either way is followed both ways, each with the ranges that it implies, and ways are joined only once there
//! are many. Whatever any position in a box can do, the step of the box covers.

mod arithmetic;
mod code;
mod flattening;
mod history;
mod leaning;
mod liveness;
mod narrowing;
mod reading;
mod relations;
mod roles;
mod running;
mod sorting;
mod ways;

use std::sync::OnceLock;

use minmaxer_game::{Between, Cell, Ranged, Site, Stepper};
use minmaxer_ir::{Kind, Program, Shortcuts, Stepping, Widths};

use code::Code;
use reading::Reading;
use running::Runner;
use sorting::Meetings;

pub struct Ranges {
    code: Code,
    /// Where the site's number lies in a position.
    site: std::ops::Range<usize>,
    readings: Vec<Reading>,
    /// `None` if the rules are too large for careful steps.
    meetings: OnceLock<Option<Meetings>>,
}

impl Ranges {
    /// For the positions of the stepping form that has these shortcuts. `None` if the rules are too large. Without
    /// `relations`, nothing is known of how variables are related.
    pub fn new(program: &Program, shortcuts: &Shortcuts, relations: bool) -> Option<Ranges> {
        // The form that is searched is right only while each number fits its room, and a bound must see past that.
        let roomy = Stepping::new(program, &Shortcuts { widths: Widths::full(), ..shortcuts.clone() }).ok()?;
        let searched = Stepping::new(program, shortcuts).ok()?;
        let (mut code, layout) = (flattening::flatten(&roomy)?, searched.layout());
        let readings =
            roomy.layout().sites.iter().zip(&layout.sites).zip(&code.sites).map(|(sites, own)| match sites {
                (Some(wanted), Some(held)) => {
                    Some(Reading::new(roomy.layout().fields(wanted), &Vec::from_iter(layout.fields(held)), &own.cells))
                }
                (_, held) => held.is_none().then(Reading::default),
            });
        let site = layout.site_offset..layout.site_offset + layout.site_bytes;
        let readings = readings.collect::<Option<_>>()?;
        roles::assign(&mut code);
        if relations {
            relations::add(&mut code);
        }
        Some(Ranges { readings, code, site, meetings: OnceLock::new() })
    }
}

impl Ranged for Ranges {
    fn cells(&self, site: Site) -> &[Cell] {
        &self.code.sites[site.0 as usize].cells
    }

    fn enclose(&self, at: &[u8], ranges: &mut Vec<Between>) -> Site {
        let site = Site(at[self.site.clone()].iter().rev().fold(0, |sum, &byte| sum << 8 | u32::from(byte)) - 1);
        self.readings[site.0 as usize].read(at, ranges);
        self.code.relations.complete(site, ranges);
        site
    }

    fn loosen(&self, site: Site, ranges: &mut [Between]) {
        roles::loosen(&self.code.sites[site.0 as usize], ranges);
    }

    fn stepper(&self) -> Box<dyn Stepper + '_> {
        Box::new(Runner::new(&self.code, None))
    }

    fn careful_stepper(&self) -> Box<dyn Stepper + '_> {
        Box::new(Runner::new(&self.code, self.meetings.get_or_init(|| Meetings::new(&self.code)).as_ref()))
    }
}

/// The range of a cell that holds these bits.
#[inline]
fn single(bits: i64, kind: Kind) -> Between {
    Between::only(if kind == Kind::Real { Between::rank(f64::from_bits(bits as u64)) } else { bits })
}
