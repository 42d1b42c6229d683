//! Loading rules, and looking up their names.

use std::ffi::{CString, c_char, c_void};
use std::ptr::{null, null_mut};

use minmaxer_tiles::Rules;

use crate::boundary::{c_text, guarded, needed, text, values};

/// Loaded rules.
pub struct MmtRules {
    pub(crate) rules: Rules,
    tile_names: Vec<CString>,
}

/// Reads the `length` bytes of an exported file, which may be freed afterwards.
/// `set` is NULL, unless the file has several sets of rules: an LDtk project has one for each layer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mmt_rules_load(file: *const c_void, length: usize, set: *const c_char) -> *mut MmtRules {
    guarded(null_mut(), || {
        // SAFETY: by the contract, `file` is null or has this length.
        let file = unsafe { values(file.cast::<u8>(), length, "file") }?;
        // SAFETY: by the contract, `set` is null or text.
        let set = (!set.is_null()).then(|| unsafe { text(set, "set") }).transpose()?;
        let rules = set.map_or_else(|| Rules::load(file), |set| Rules::load_set(file, set))?;
        let tile_names = (0..).map_while(|id| rules.tile_name(id)).map(c_text).collect();
        Ok(Box::into_raw(Box::new(MmtRules { rules, tile_names })))
    })
}

/// Maps that were made from the rules go on working. Does nothing with NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mmt_rules_free(rules: *mut MmtRules) {
    if !rules.is_null() {
        // SAFETY: by the contract, it came from `mmt_rules_load`, which boxed it, and is not freed yet.
        drop(unsafe { Box::from_raw(rules) });
    }
}

/// How many layers there are to paint on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mmt_layer_count(rules: *const MmtRules) -> i32 {
    // SAFETY: by the contract, `rules` is null or live.
    guarded(-1, || Ok(needed(unsafe { rules.as_ref() }, "rules")?.rules.layer_count() as i32))
}

/// The number of the layer with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mmt_layer(rules: *const MmtRules, name: *const c_char) -> i32 {
    guarded(-1, || {
        // SAFETY: by the contract, `rules` is null or live, and `name` is null or text.
        let (rules, name) = unsafe { (needed(rules.as_ref(), "rules")?, text(name, "name")?) };
        Ok(rules.rules.layer(name).ok_or_else(|| format!("the rules have no layer `{name}`"))? as i32)
    })
}

/// The number to paint for a value such as "north". 0 erases, and 1 sets a layer that has no values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mmt_value(rules: *const MmtRules, layer: i32, name: *const c_char) -> i32 {
    guarded(-1, || {
        // SAFETY: by the contract, `rules` is null or live, and `name` is null or text.
        let (rules, name) = unsafe { (needed(rules.as_ref(), "rules")?, text(name, "name")?) };
        let value = usize::try_from(layer).ok().and_then(|layer| rules.rules.value(layer, name));
        Ok(value.ok_or_else(|| format!("layer {layer} has no value `{name}`"))?.into())
    })
}

/// Valid until the rules are freed. Named tiles have the ids from 0 up. Tiles from LDtk have no names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mmt_tile_name(rules: *const MmtRules, id: u32) -> *const c_char {
    guarded(null(), || {
        // SAFETY: by the contract, `rules` is null or live.
        let names = &needed(unsafe { rules.as_ref() }, "rules")?.tile_names;
        Ok(names.get(id as usize).ok_or_else(|| format!("tile {id} has no name"))?.as_ptr())
    })
}
