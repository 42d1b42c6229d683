//! JSON that knows where it is, so that a complaint can name the field.

use serde_json::Value;

/// The error names a field and what is wrong with it.
pub(super) type Read<T> = Result<T, String>;

#[derive(Clone)]
pub(super) struct Field<'a> {
    pub value: &'a Value,
    path: String,
}

impl<'a> Field<'a> {
    pub fn root(value: &'a Value) -> Field<'a> {
        Field { value, path: String::new() }
    }

    /// A field that is missing is null.
    pub fn get(&self, name: &str) -> Field<'a> {
        let dot = if self.path.is_empty() { "" } else { "." };
        Field { value: &self.value[name], path: format!("{}{dot}{name}", self.path) }
    }

    /// Older versions of LDtk lack many fields, and leave others null.
    pub fn optional<T>(&self, read: impl FnOnce(&Self) -> Read<T>) -> Read<Option<T>> {
        if self.value.is_null() { Ok(None) } else { read(self).map(Some) }
    }

    pub fn list(&self) -> Read<Vec<Field<'a>>> {
        let items = self.value.as_array().ok_or_else(|| self.wrong("a list"))?.iter().enumerate();
        Ok(items.map(|(index, value)| Field { value, path: format!("{}[{index}]", self.path) }).collect())
    }

    pub fn list_or_none(&self) -> Read<Vec<Field<'a>>> {
        Ok(self.optional(Field::list)?.unwrap_or_default())
    }

    pub fn text(&self) -> Read<&'a str> {
        self.value.as_str().ok_or_else(|| self.wrong("text"))
    }

    pub fn truth_or(&self, default: bool) -> Read<bool> {
        Ok(self.optional(|field| field.value.as_bool().ok_or_else(|| field.wrong("true or false")))?.unwrap_or(default))
    }

    pub fn real_or(&self, default: f64) -> Read<f64> {
        Ok(self.optional(|field| field.value.as_f64().ok_or_else(|| field.wrong("a number")))?.unwrap_or(default))
    }

    pub fn whole(&self) -> Read<i32> {
        whole(self.value).ok_or_else(|| self.wrong("a whole number"))
    }

    pub fn within(&self, least: i32, most: i32) -> Read<i32> {
        let number = whole(self.value).filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| self.wrong(&format!("a whole number from {least} to {most}")))
    }

    /// Small enough that sums and products of two cannot overflow.
    pub fn small_or(&self, default: i32) -> Read<i32> {
        Ok(self.optional(|field| field.within(-30_000, 30_000))?.unwrap_or(default))
    }

    /// A long list of numbers, without the cost of a path for each.
    pub fn wholes(&self, least: i32, most: i32) -> Read<Vec<i32>> {
        let items = self.value.as_array().ok_or_else(|| self.wrong("a list"))?.iter().enumerate();
        let number =
            |(index, value): (usize, &Value)| match whole(value).filter(|number| (least..=most).contains(number)) {
                Some(number) => Ok(number),
                None => Field { value, path: format!("{}[{index}]", self.path) }.within(least, most),
            };
        items.map(number).collect()
    }

    pub fn wrong(&self, wanted: &str) -> String {
        format!("`{}` {}should be {wanted}", self.path, if self.value.is_null() { "is missing, and " } else { "" })
    }
}

fn whole(value: &Value) -> Option<i32> {
    value
        .as_f64()
        .filter(|number| number.fract() == 0.0 && number.abs() <= f64::from(i32::MAX))
        .map(|number| number as i32)
}
