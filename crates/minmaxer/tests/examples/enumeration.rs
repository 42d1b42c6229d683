//! The best blueprints of `examples/city_blueprints`, confirmed by trying every city in a second writing of the rules.

use minmaxer::{Options, Verdict};

use crate::cities::city_model;
use Building::*;

#[derive(Clone, Copy, PartialEq)]
#[rustfmt::skip]
enum Building {
    Factory, Processor, University, Shield, Cannons, Station, Port, MetalMarket, FoodMarket,
    Turret, Missiles, Barracks, Training, Police, Hospital, Housing, TaxOffice, Entertainment, Recycling, Plant, Battery,
}

const USES: [i32; 21] = [25, 20, 20, 10, 10, 20, 10, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 15, 0, 0];
/// Of metal, food, science, money and safety, which are the goods of the five specializations.
const PRICES: [f64; 5] = [1.0, 0.02, 3.0, 1.0, 1.0];
const FOCUSES: [&str; 5] = ["industry", "farming", "research", "tax", "defense"];
const INCOME: f64 = 32.0;

#[derive(Clone, Copy)]
struct Site {
    name: &'static str,
    /// Metal, food and science.
    linked: [f64; 3],
    energy: i32,
    /// What the best power plant makes there.
    plant: i32,
    neighbors: i32,
    threat: f64,
}

const ORE_WORLD: Site =
    Site { name: "ore_world", linked: [48.0, 0.0, 0.0], energy: 0, plant: 25, neighbors: 1, threat: 0.1 };
const RUINS: Site = Site { name: "ruins", linked: [0.0, 0.0, 18.0], plant: 20, ..ORE_WORLD };
const CROSSROADS: Site = Site { name: "crossroads", linked: [8.0, 400.0, 3.0], neighbors: 5, ..ORE_WORLD };
const FRONT_LINE: Site =
    Site { name: "front_line", linked: [16.0, 0.0, 0.0], energy: 50, plant: 30, neighbors: 0, threat: 0.9 };
const BACKWATER: Site = Site { name: "backwater", linked: [0.0; 3], plant: 15, neighbors: 0, ..ORE_WORLD };

struct Trial {
    focus: usize,
    site: Site,
    /// In percent, after tax.
    contentment: i32,
    counts: [i32; 21],
    best: [f64; 2],
}

impl Trial {
    /// Tries every way to fill some plots with these kinds of building.
    fn fill(&mut self, kinds: &[Building], large: i32, small: i32) {
        let Some((&kind, others)) = kinds.split_first() else { return self.judge() };
        let is_large = (kind as usize) < Turret as usize;
        let room = if is_large { large } else { small };
        let most = if matches!(kind, Station | Port | MetalMarket | FoodMarket) { room.min(1) } else { room };
        for count in 0..=most {
            self.counts[kind as usize] = count;
            let (large, small) = if is_large { (large - count, small) } else { (large, small - count) };
            self.fill(others, large, small);
        }
        self.counts[kind as usize] = 0;
    }

    fn judge(&mut self) {
        let (site, n) = (self.site, |kind: Building| self.counts[kind as usize]);
        let thousands = 2 + n(Housing);
        let neglected = (thousands - 2 * n(Police)).max(0) + (thousands - 4 * n(Hospital)).max(0);
        if self.contentment + 5 * (n(Entertainment) - n(TaxOffice)) < 10 * neglected {
            return;
        }
        let energy =
            site.energy + site.plant * n(Plant) - self.counts.iter().zip(USES).map(|(n, uses)| n * uses).sum::<i32>();
        if energy < -60 {
            return;
        }
        let real = |kind| f64::from(n(kind));
        let upkeep = self.counts.iter().sum::<i32>() + n(Police) + n(Hospital) + 2 * n(Entertainment);
        let tax = f64::from(thousands) * INCOME * 0.2 * (1.0 + 0.1 * real(TaxOffice));
        let bombs = 40.0 * real(Shield) + 100.0 * (1.0 - (0..n(Turret)).fold(1.0, |missed, _| missed * 0.9));
        let ships = 40 * n(Cannons) + 50 * n(Station) + 8 * n(Missiles) + 5 * n(Training);
        let uncharged = 100 * (n(Shield) + n(Cannons) - n(Battery)).max(0);
        let made = [
            5.0 * real(Factory)
                + site.linked[0] * (1.0 + 0.1 * real(Factory))
                + f64::from(2 * thousands * n(Recycling)),
            250.0 * real(Processor) + site.linked[1] * (1.0 + 0.1 * real(Processor)),
            2.0 * real(University) + site.linked[2] * (1.0 + 0.05 * real(University)),
            tax + f64::from(5 * site.neighbors * n(Port) - upkeep),
            (bombs.min(f64::from(ships.min(40 * n(Barracks)))) - f64::from(uncharged)).max(0.0),
        ];
        let sales =
            real(MetalMarket) * (made[0] / 100.0 + 1e-9).floor() + real(FoodMarket) * (made[1] / 1e4 + 1e-9).floor();
        let counted = [0.9, 0.9, 1.0, 1.0, site.threat];
        let worth =
            sales + 0.2 * f64::from(energy) + (0..5).map(|good| made[good] * PRICES[good] * counted[good]).sum::<f64>();
        let own = made[self.focus];
        if own > self.best[0] + 1e-9 || (own > self.best[0] - 1e-9 && worth > self.best[1]) {
            self.best = [own, worth];
        }
    }
}

#[track_caller]
fn confirm(focus: &str, site: Site, options: Options, kinds: &[Building], (contentment, layouts): (i32, &[[i32; 2]])) {
    let number = FOCUSES.iter().position(|own| *own == focus).unwrap();
    let mut trial = Trial { focus: number, site, contentment, counts: [0; 21], best: [f64::MIN; 2] };
    layouts.iter().for_each(|&[large, small]| trial.fill(kinds, large, small));
    let solution = city_model("blueprint").solve(&options.set("focus", focus).set("site", site.name)).unwrap();
    let Verdict::Proven(best) = &solution.verdict else { panic!("{focus} on {} is not proven", site.name) };
    let terms: Vec<f64> = best.terms.iter().map(|term| term.number().unwrap()).collect();
    let agree = terms.iter().zip(trial.best).all(|(term, own)| (term - own).abs() < 1e-6);
    assert!(agree, "{focus} on {}: {terms:?}, and {:?} by enumeration", site.name, trial.best);
}

/// Each list leaves out the buildings that make none of the good, and could not earn their plot or upkeep otherwise.
#[test]
fn full_cities_agree_with_enumeration() {
    let shipped: (i32, &[[i32; 2]]) = (5, &[[4, 8], [3, 15]]);
    let with = |own: &[Building]| [own, &[Port, Police, Hospital, Housing, TaxOffice, Entertainment, Plant]].concat();
    confirm("industry", ORE_WORLD, Options::new(), &with(&[Factory]), shipped);
    confirm("research", RUINS, Options::new(), &with(&[University]), shipped);
    confirm("farming", BACKWATER, Options::new(), &with(&[Processor]), shipped);
    confirm("tax", CROSSROADS, Options::new(), &with(&[]), shipped);
    confirm("tax", FRONT_LINE, Options::new(), &with(&[]), shipped);
    let defenses = [Shield, Cannons, Station, Turret, Missiles, Barracks, Battery, Plant, Police, Hospital];
    confirm("defense", FRONT_LINE, Options::new(), &defenses, shipped);
}

/// Every building but the silos and the weaker power plants, which add nothing here.
#[test]
fn a_shrunken_city_agrees_with_enumeration_of_the_whole_catalog() {
    #[rustfmt::skip]
    let all = [
        Factory, Processor, University, Shield, Cannons, Station, Port, MetalMarket, FoodMarket, Turret, Missiles,
        Barracks, Training, Police, Hospital, Housing, TaxOffice, Entertainment, Recycling, Plant, Battery,
    ];
    let plots = [("four_large.large", 2), ("four_large.small", 4), ("three_large.large", 1), ("three_large.small", 5)];
    let options = Options::new().set("late_tech", true).set("contentment", "65%");
    let options =
        plots.into_iter().fold(options, |options, (cell, plots)| options.set(format!("Layout.{cell}"), plots));
    for (focus, site) in [("industry", CROSSROADS), ("research", FRONT_LINE), ("defense", BACKWATER)] {
        confirm(focus, site, options.clone(), &all, (45, &[[2, 4], [1, 5]]));
    }
}
