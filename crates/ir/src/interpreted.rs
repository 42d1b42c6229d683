//! The stepping form played by the interpreter: slow, but it runs anywhere, and native code is tested against it.

use minmaxer_game::{Branch, Branches, Fault, Game, Pause, Player, Shape, Site};

use crate::{Halt, Kind, Machine, PauseStmt, Range, SiteKind, Stepping};

pub struct Interpreted(pub Stepping);

impl Game for Interpreted {
    fn shape(&self) -> &Shape {
        self.0.shape()
    }

    fn start(&self, at: &mut [u8], gains: &mut [f64]) -> Result<Pause, Fault> {
        self.play_on(Machine::new(self.0.program()), at, gains)
    }

    fn branches(&self, at: &[u8], out: &mut Branches) -> Result<(), Fault> {
        let (mut machine, pause) = self.unpack(at)?;
        machine.branches(pause, out)
    }

    fn step(&self, at: &mut [u8], branch: Branch, gains: &mut [f64]) -> Result<Pause, Fault> {
        let (mut machine, pause) = self.unpack(at)?;
        machine.take(pause, branch);
        self.play_on(machine, at, gains)
    }
}

impl Interpreted {
    fn play_on(&self, mut machine: Machine<'_>, at: &mut [u8], gains: &mut [f64]) -> Result<Pause, Fault> {
        machine.gains = gains.to_vec();
        let halt = machine.run();
        gains.copy_from_slice(&machine.gains);
        let pause = match halt? {
            Halt::Pause(pause) => pause,
            Halt::End => return Ok(Pause::End),
            Halt::DeadEnd(_) => return Ok(Pause::DeadEnd),
            Halt::Event(_) => unreachable!("the stepping form has no events"),
        };
        self.pack(&machine, pause.site, at)?;
        Ok(match self.0.program().sites[pause.site.0 as usize].kind {
            SiteKind::Choice { .. } => {
                Pause::Choice { site: pause.site, player: Player(machine.read(pause.player).wrapping_sub(1) as u32) }
            }
            SiteKind::Luck { .. } => Pause::Luck { site: pause.site },
        })
    }

    fn pack(&self, machine: &Machine<'_>, site: Site, at: &mut [u8]) -> Result<(), Fault> {
        let layout = self.0.layout();
        at.fill(0);
        at[layout.site_offset..][..layout.site_bytes].copy_from_slice(&(site.0 + 1).to_le_bytes()[..layout.site_bytes]);
        for field in layout.fields(layout.sites[site.0 as usize].as_ref().ok_or(Fault::Foreign)?) {
            let slot = self.0.program().slot(field.slot);
            let room = at[field.offset..field.end()].chunks_exact_mut(field.bytes);
            for (bytes, &cell) in room.zip(machine.cells(field.slot)) {
                assert!(field.holds().covers(Range(cell, cell)), "the stepping form has checked that each value fits");
                let negative_zero = slot.kind == Kind::Real && cell == i64::MIN;
                bytes.copy_from_slice(&(if negative_zero { 0 } else { cell }).to_le_bytes()[..field.bytes]);
            }
        }
        Ok(())
    }

    fn unpack(&self, at: &[u8]) -> Result<(Machine<'_>, &PauseStmt), Fault> {
        let layout = self.0.layout();
        let unsigned = |bytes: &[u8]| bytes.iter().rev().fold(0i64, |sum, &byte| sum << 8 | i64::from(byte));
        let site = Site((unsigned(&at[layout.site_offset..][..layout.site_bytes]) as u32).wrapping_sub(1));
        let own = layout.sites.get(site.0 as usize).and_then(Option::as_ref).ok_or(Fault::Foreign)?;
        let mut machine = Machine::new(self.0.program());
        for field in layout.fields(own) {
            let spare = 64 - 8 * field.bytes;
            let room = at[field.offset..field.end()].chunks_exact(field.bytes);
            for (bytes, cell) in room.zip(machine.cells_mut(field.slot)) {
                *cell = unsigned(bytes) << spare >> spare;
            }
        }
        let pause = machine.jump_to(site).ok_or(Fault::Foreign)?;
        Ok((machine, pause))
    }
}
