//! Sets up Cranelift, has the functions compiled, and owns the memory that they run from.

use std::sync::Mutex;

use cranelift_codegen::ir::{AbiParam, types};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module};
use minmaxer_ir::{Stepping, visit};

use crate::Unavailable;
use crate::abi::{BranchesFn, PlayFn, StepFn};
use crate::function::Function;
use crate::memory::Rows;
use crate::playing::Playing;

/// Past this many statements, Cranelift's optimizer takes longer than a short search does.
const LARGEST_OPTIMIZED: usize = 50_000;

/// Past this many, counting the reading and writing of each site's scalars, compiling takes many seconds.
const LARGEST_COMPILED: usize = 250_000;

pub(crate) struct Code<F> {
    pub functions: F,
    /// The room that callers must bring, or 0 if the stack has enough.
    pub scratch_words: usize,
    /// The code points into these.
    _constants: Vec<Vec<u8>>,
    /// Only touched on dropping; the lock makes it `Sync`.
    module: Mutex<Option<JITModule>>,
}

fn unavailable(error: impl std::fmt::Debug) -> Unavailable {
    Unavailable(format!("{error:?}"))
}

impl Code<(StepFn, BranchesFn)> {
    pub fn stepping(form: &Stepping) -> Result<Self, Unavailable> {
        let (mut module, rows) = (module_for(form, true)?, Rows::for_stepping(form));
        let step = define(&mut module, (form, &rows, None), 4, |function| function.step())?.0;
        let branches = define(&mut module, (form, &rows, None), 3, |function| function.branches())?.0;
        module.finalize_definitions().map_err(unavailable)?;
        let (step, branches) = (module.get_finalized_function(step), module.get_finalized_function(branches));
        // SAFETY: each was compiled in the platform's C convention, with a 64-bit word for each parameter of its
        // type, and stays in place until `module` is freed along with these pointers.
        let functions = unsafe {
            (std::mem::transmute::<*const u8, StepFn>(step), std::mem::transmute::<*const u8, BranchesFn>(branches))
        };
        let scratch_words = rows.words_from_caller();
        Ok(Code { functions, scratch_words, _constants: rows.constants, module: Mutex::new(Some(module)) })
    }
}

impl Code<PlayFn> {
    pub fn playout(form: &Stepping, rows: Rows, playing: impl Fn(bool) -> Playing) -> Result<Self, Unavailable> {
        // The optimizer moves work out of loops that then takes up registers, and the Black Hole ran no faster for it.
        let mut module = module_for(form, false)?;
        let mut attempt =
            |is_crowded| define(&mut module, (form, &rows, Some(playing(is_crowded))), 2, |function| function.play());
        let play = match attempt(false)? {
            (_, true) => attempt(true)?.0,
            (play, false) => play,
        };
        module.finalize_definitions().map_err(unavailable)?;
        // SAFETY: as for the stepping form.
        let functions = unsafe { std::mem::transmute::<*const u8, PlayFn>(module.get_finalized_function(play)) };
        Ok(Code { functions, scratch_words: 0, _constants: rows.constants, module: Mutex::new(Some(module)) })
    }
}

fn module_for(form: &Stepping, optimizes: bool) -> Result<JITModule, Unavailable> {
    let mut size = 0;
    visit(&form.program().body, &mut |_| size += 1);
    let fields: usize = form.layout().sites.iter().flatten().map(|site| site.scalars.len()).sum();
    size += 3 * fields;
    if size > LARGEST_COMPILED {
        return Err(Unavailable("its choices and variables are too many for that".into()));
    }
    let mut flags = settings::builder();
    for (name, value) in [
        ("opt_level", if optimizes && size <= LARGEST_OPTIMIZED { "speed" } else { "none" }),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
        ("use_colocated_libcalls", "false"),
        ("is_pic", "false"),
    ] {
        flags.set(name, value).map_err(unavailable)?;
    }
    let isa = cranelift_native::builder().map_err(unavailable)?;
    let isa = isa.finish(settings::Flags::new(flags)).map_err(unavailable)?;
    if isa.pointer_type() != types::I64 || cfg!(target_endian = "big") {
        return Err(Unavailable("only 64-bit little-endian processors are supported".into()));
    }
    Ok(JITModule::new(JITBuilder::with_isa(isa, cranelift_module::default_libcall_names())))
}

/// Also says whether a playout was [crowded](crate::crowding).
fn define(
    module: &mut JITModule,
    (form, rows, playing): (&Stepping, &Rows, Option<Playing>),
    parameters: usize,
    write: impl FnOnce(&mut Function<'_>),
) -> Result<(FuncId, bool), Unavailable> {
    let mut context = module.make_context();
    context.func.signature.params = vec![AbiParam::new(types::I64); parameters];
    context.func.signature.returns = vec![AbiParam::new(types::I64)];
    let id = module.declare_anonymous_function(&context.func.signature).map_err(unavailable)?;
    let mut builder_context = FunctionBuilderContext::new();
    let builder = FunctionBuilder::new(&mut context.func, &mut builder_context);
    let mut function = Function::new(builder, module.target_config(), form, rows, playing);
    write(&mut function);
    function.finish();
    crate::unused::drop_unused(&mut context.func);
    module.define_function(id, &mut context).map_err(unavailable)?;
    Ok((id, context.compiled_code().is_some_and(crate::crowding::is_crowded)))
}

impl<F> Drop for Code<F> {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().ok().and_then(Option::take) {
            // SAFETY: the code is only called through a borrow of this `Code`, so none of it is running.
            unsafe { module.free_memory() }
        }
    }
}
