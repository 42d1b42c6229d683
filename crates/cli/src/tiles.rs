//! `minmaxer tiles`: check, apply, sheet and export.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, ValueEnum};
use minmaxer::tiles::{TileOptions, TileRules, TileVerdict, Tiled, View};
use minmaxer::{Answer, Diagnostic, Failure, report};

use crate::out::{Out, PageForm, recorded};
use crate::session::Session;
use crate::{Exit, amounts, terminal};

pub const EXAMPLES: &str = "\
Examples:
  minmaxer tiles check examples/city_networks/networks.tiles
  minmaxer tiles check my_game.ldtk --cover Walls
  minmaxer tiles apply examples/city_networks/networks.tiles examples/city_networks/city.map --view isometric --out city.png
  minmaxer tiles sheet examples/city_networks/networks.tiles
  minmaxer tiles export examples/city_networks/networks.tiles";

#[derive(Subcommand)]
pub enum Tiles {
    /// Is there any map that these rules get wrong? Exits with 1 if there is, and 3 if that is undecided
    Check(Check),
    /// Which tiles go on this map?
    Apply(Apply),
    /// What does each rule look like? Saves a page, by default beside the rules as NAME.html
    Sheet(Question),
    /// Give the game its table. Saves it, by default beside the rules as NAME.rules
    Export(Question),
}

#[derive(Args)]
pub struct Question {
    /// A .tiles file, or an LDtk project
    rules: PathBuf,
    /// Print the answer as JSON, for scripts
    #[arg(long)]
    json: bool,
    /// Save the answer. .html is a report, which also comes as .md, .svg and .png; for `apply` those two are the map
    /// alone. `check` and `apply` also save .json, and `apply` .tmx. `export` saves only .rules or .txt
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Tile rules take one thread. This is here so that a script can pass the option to every command
    #[arg(long, hide = true, value_parser = amounts::threads)]
    threads: Option<usize>,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    question: Question,
    /// For LDtk: also prove that this layer gives every painted cell a tile. May be repeated
    #[arg(long, value_name = "LAYER")]
    cover: Vec<String>,
    /// Leave a question undecided after this many dead ends of the search [default: 1000000]
    #[arg(long, value_name = "N", value_parser = amounts::work, allow_negative_numbers = true)]
    work: Option<u64>,
}

#[derive(Args)]
pub struct Apply {
    #[command(flatten)]
    question: Question,
    /// What is painted: a text, CSV, PNG or TMX file. An LDtk project has its own levels
    map: Option<PathBuf>,
    /// Which variants and chances to have [default: 1, or an LDtk layer's own]
    #[arg(long, value_name = "N", value_parser = seed, allow_negative_numbers = true)]
    seed: Option<u32>,
    /// How the picture is seen [default: above]
    #[arg(long)]
    view: Option<Viewpoint>,
    /// For LDtk: only this level. A picture shows the first if none is named
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Viewpoint {
    #[value(alias = "top")]
    Above,
    #[value(alias = "iso")]
    Isometric,
}

fn seed(text: &str) -> Result<u32, String> {
    u32::try_from(amounts::seed(text)?).map_err(|_| format!("a seed for tiles can be at most {}", u32::MAX))
}

pub fn tiles(command: &Tiles, session: &Session) -> Result<Exit, Failure> {
    match command {
        Tiles::Check(arguments) => check(arguments, session),
        Tiles::Apply(arguments) => apply(arguments, session),
        Tiles::Sheet(question) => {
            save(question, "sheet", &["html", "htm", "svg", "png", "md"], TileRules::sheet, session)
        }
        Tiles::Export(question) => save(question, "export", &["rules", "txt"], TileRules::export, session),
    }
}

fn check(Check { question, cover, work }: &Check, session: &Session) -> Result<Exit, Failure> {
    let forms = ["json", "html", "htm", "svg", "png", "md"];
    let form = question.out.as_ref().map(|path| form(path, "check", &forms)).transpose()?;
    let mut options = TileOptions::default();
    (options.cover, options.work) = (cover.clone(), *work);
    let check = TileRules::load(&question.rules)?.check(&options)?;
    let out = question.out.as_ref().map(|path| Out::beside_inputs(path, &check.paths, session)).transpose()?;
    let json = report::tile_check_json(&check, &check.sources);
    let shown =
        terminal::answer(&if question.json { json.clone() } else { report::tile_check_text(&check, &check.sources) });
    let save = |out: Out| match form.and_then(PageForm::of) {
        Some(form) => out.write_page(form, recorded(report::tile_check_page(&check, &check.sources), &check)),
        None => out.write(json),
    };
    out.map_or(Ok(()), save).and(shown)?;
    Ok(match check.verdict() {
        TileVerdict::Proven => Exit::Answered,
        TileVerdict::Failed => Exit::DeadEnd,
        TileVerdict::Undecided => Exit::NoneFound,
    })
}

fn apply(arguments: &Apply, session: &Session) -> Result<Exit, Failure> {
    let (question, mut options) = (&arguments.question, TileOptions::default());
    (options.seed, options.level) = (arguments.seed, arguments.level.clone());
    let forms = ["json", "png", "svg", "tmx", "html", "htm", "md"];
    let form = question.out.as_ref().map(|path| form(path, "apply", &forms)).transpose()?;
    if arguments.view.is_some() && !matches!(form, Some("png" | "svg" | "html" | "htm")) {
        return Err(Diagnostic::unplaced("`--view` is for pictures")
            .hint("add `--out map.png` or `--out map.svg`")
            .into());
    }
    let rules = TileRules::load(&question.rules)?;
    let tiled = rules.apply(arguments.map.as_deref(), &options)?;
    let out = question.out.as_ref().map(|path| Out::beside_inputs(path, &tiled.paths, session)).transpose()?;
    let tiling = tiled.tiling()?;
    let shown =
        terminal::answer(&if question.json { report::tiling_json(&tiling) } else { report::tiling_text(&tiling) });
    terminal::warn(&tiled);
    let view = if matches!(arguments.view, Some(Viewpoint::Isometric)) { View::Isometric } else { View::Above };
    match (out, form, &question.out) {
        (Some(out), Some("png"), _) => out.write(warned(tiled.png(view)?))?,
        (Some(out), Some("svg"), _) => out.write(warned(tiled.svg(view)?))?,
        (Some(out), Some("tmx"), Some(path)) => save_tmx(&tiled, &out, path)?,
        (Some(out), Some(ending), _) if let Some(form) = PageForm::of(ending) => {
            let png = if ending == "md" { None } else { Some(warned(tiled.png(view)?)) };
            let (rules, map) = (question.rules.to_string_lossy(), arguments.map.as_deref().map(Path::to_string_lossy));
            out.write_page(form, recorded(report::tiling_page(&rules, map.as_deref(), &tiling, png), &tiled))?;
        }
        (Some(out), ..) => out.write(report::tiling_json(&tiling))?,
        (None, ..) if question.json => {}
        (None, ..) => {
            terminal::paragraph("To see them, add `--out map.png`. `.html`, `.svg`, `.tmx` and `.json` work too.\n")
        }
    }
    shown.map(|()| Exit::Answered)
}

/// The atlas goes first, so that a map is never left without it.
fn save_tmx(tiled: &Answer<Tiled>, out: &Out, path: &Path) -> Result<(), Failure> {
    let atlas_path = path.with_extension("atlas.png");
    let atlas = Out::beside_inputs(&atlas_path, &tiled.paths, out.session)?;
    let tmx = warned(tiled.tmx(&atlas_path.file_name().unwrap_or_default().to_string_lossy())?);
    Out::write_all(&[(&atlas, &tmx.atlas), (out, tmx.text.as_bytes())])
}

fn save(
    question: &Question,
    command: &str,
    forms: &[&'static str],
    make: fn(&TileRules) -> Result<Answer<String>, Failure>,
    session: &Session,
) -> Result<Exit, Failure> {
    let path = question.out.clone().unwrap_or_else(|| question.rules.with_extension(forms[0]));
    let (ending, rules) = (form(&path, command, forms)?, TileRules::load(&question.rules)?);
    if let Some(form @ (PageForm::Svg | PageForm::Png | PageForm::Markdown)) = PageForm::of(ending) {
        let made = rules.brief_sheet()?;
        Out::beside_inputs(&path, &made.paths, session)?.write_page(form, warned(made))?;
    } else {
        let made = make(&rules)?;
        Out::beside_inputs(&path, &made.paths, session)?.write(warned(made))?;
    }
    if question.json {
        terminal::answer(&report::saved_json(&format!("tiles {command}"), &path.to_string_lossy()))?;
    }
    Ok(Exit::Answered)
}

fn warned<T>(answer: Answer<T>) -> T {
    terminal::warn(&answer);
    answer.result
}

fn form(path: &Path, command: &str, forms: &[&'static str]) -> Result<&'static str, Failure> {
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    forms.iter().copied().find(|&form| form == ending).ok_or_else(|| {
        let endings = forms.iter().map(|form| format!("`.{form}`")).collect::<Vec<_>>().join(" or ");
        Diagnostic::unsaved(path, format!("`tiles {command}` saves only {endings}")).into()
    })
}
