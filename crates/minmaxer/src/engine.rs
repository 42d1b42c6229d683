//! Builds the game that a search or a batch plays, and builds it again where a shortcut turns out not to hold.

use minmaxer_answers::{Diagnostic, Failure};
use minmaxer_game::{Fault, Game};
use minmaxer_ir::{Entry, Interpreted, MOST_POSITION_BYTES, PlayoutForm, Program, Shortcuts, Stepping, Unfit, Widths};
use minmaxer_native::{Native, NativePlayout, Unavailable};

use crate::rules::{Rules, own_fault, warning};
use crate::{Options, Switches};

/// Well above the widenings after which every number has full room.
const MOST_BUILDS: usize = 20;

/// Why an attempt gave no answer.
pub(crate) enum Setback {
    /// Another build would fare no better.
    Failed(Failure),
    /// A value needs more room in a position.
    Outgrown(u32),
    /// The game and the interpreter differ in this. Adding up the score along the way, in another order, can do that.
    Differs(String),
}

impl From<Failure> for Setback {
    fn from(failure: Failure) -> Self {
        Setback::Failed(failure)
    }
}

impl Setback {
    /// `repeat` plays up to the fault in the interpreter, which alone can tell what went wrong in the model's words.
    pub fn of_fault(fault: Fault, repeat: impl FnOnce() -> Result<(), Setback>) -> Setback {
        match fault {
            Fault::Outgrown(number) => Setback::Outgrown(number),
            Fault::Inexact => Setback::Differs("a score is too large to add up exactly".into()),
            _ => repeat().err().unwrap_or(Setback::Differs(format!("only the search meets the fault {fault:?}"))),
        }
    }
}

/// What to build a game from.
#[derive(Clone, Copy)]
pub(crate) struct Source<'r> {
    pub rules: &'r Rules,
    /// The rules' own, or one made from it.
    pub program: &'r Program,
    pub switches: Switches,
    /// Whether a whole result may be split in two, which keeps large scores exact but means nothing in a mean.
    pub halves: bool,
}

pub(crate) fn until_it_fits<T>(
    Source { rules, program, switches, halves }: Source<'_>,
    warnings: &mut Vec<Diagnostic>,
    mut attempt: impl FnMut(&dyn Game, &Shortcuts) -> Result<T, Setback>,
) -> Result<T, Failure> {
    let Switches { slice, fold, gains, mut native, .. } = switches;
    let mut shortcuts = Shortcuts { slice, fold, gains, halves, widths: Widths::default() };
    for _ in 0..MOST_BUILDS {
        let form = Stepping::new(program, &shortcuts).map_err(|why| rules.failure(unfit(why)).into_refusal())?;
        let game: Box<dyn Game> = match native {
            false => Box::new(Interpreted(form)),
            true => match Native::new(form) {
                Ok(game) => Box::new(game),
                Err(Unavailable(why)) => {
                    warnings.push(no_machine_code(why));
                    native = false;
                    continue;
                }
            },
        };
        match attempt(&*game, &shortcuts) {
            Ok(result) => return Ok(result),
            Err(Setback::Failed(failure)) => return Err(failure),
            Err(Setback::Outgrown(number)) => shortcuts.widths.widen(number),
            Err(Setback::Differs(_)) if shortcuts.gains => shortcuts.gains = false,
            Err(Setback::Differs(what)) => return Err(rules.failure(own_fault(what))),
        }
    }
    Err(rules.failure(own_fault("a value fits no position")))
}

fn no_machine_code(why: String) -> Diagnostic {
    warning("this model could not be made into machine code, so the search was slow").note(why)
}

/// A game for bots to play. It has room for any value and gives its results as play ends, so it is built only once.
pub(crate) enum Roomy {
    Native(Box<Native>),
    Interpreted(Box<Interpreted>),
}

impl Roomy {
    pub fn new(
        rules: &Rules,
        program: &Program,
        switches: Switches,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Roomy, Failure> {
        let form = roomy_form(rules, program, switches)?;
        let native = switches.native.then(|| Native::new(form.clone()));
        let native =
            native.and_then(|native| native.map_err(|Unavailable(why)| warnings.push(no_machine_code(why))).ok());
        Ok(native.map_or_else(|| Roomy::Interpreted(Box::new(Interpreted(form))), |game| Roomy::Native(Box::new(game))))
    }

    pub fn game(&self) -> &dyn Game {
        match self {
            Roomy::Native(game) => &**game,
            Roomy::Interpreted(game) => &**game,
        }
    }

    pub fn form(&self) -> &Stepping {
        match self {
            Roomy::Native(game) => game.form(),
            Roomy::Interpreted(game) => &game.0,
        }
    }
}

pub(crate) fn roomy_form(
    rules: &Rules,
    program: &Program,
    Switches { slice, fold, .. }: Switches,
) -> Result<Stepping, Failure> {
    let shortcuts = Shortcuts { slice, fold, gains: false, halves: false, widths: Widths::full() };
    Stepping::new(&program.with_kept_sizes(), &shortcuts).map_err(|why| rules.failure(unfit(why)).into_refusal())
}

/// `None` where there can be no machine code. The stepping form then gives the same plays.
pub(crate) fn playout(form: Stepping, entry: Entry, dials: usize, options: &Options) -> Option<NativePlayout> {
    let form = options.switches.native.then(|| PlayoutForm::new(form, entry))?;
    debug_assert!(form.is_ok(), "{:?}", form.as_ref().err());
    NativePlayout::new(form.ok()?, dials).ok()
}

fn unfit(why: Unfit) -> Diagnostic {
    match why {
        Unfit::TooLarge { bytes, largest } => {
            let message = format!(
                "this model is too large to search: its variables take {bytes} bytes, and the limit is {MOST_POSITION_BYTES}"
            );
            let hint = match largest {
                Some(name) => format!("`{name}` is the largest, so try making that smaller"),
                None => "try smaller arrays, lists and bags".to_string(),
            };
            Diagnostic::unplaced(message).hint(hint)
        }
        Unfit::Malformed(what) => own_fault(what),
    }
}
