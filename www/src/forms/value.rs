//! How each kind of value is shown in a field, and read back from it.

use super::Input;
use crate::words;
use placeground::model::{Device, Labels, Millis, parse_cpu, parse_mebibytes};
use placeground::scenario::{Cpu, Percent, Pins, Selector, Size};
use std::collections::BTreeMap;

pub trait Value: Sized {
    const INPUT: Input = Input::Text;

    fn show(&self) -> String;

    /// Reads text that has been trimmed.
    fn read(text: &str) -> Result<Self, String>;
}

macro_rules! value {
    ($type:ty, $input:ident, $show:expr, $read:expr) => {
        impl Value for $type {
            const INPUT: Input = Input::$input;

            fn show(&self) -> String {
                ($show)(self)
            }

            fn read(text: &str) -> Result<Self, String> {
                ($read)(text)
            }
        }
    };
}

value!(bool, Flag, bool::to_string, |text| Ok(text == "true"));
value!(u32, Whole, u32::to_string, |text: &str| text
    .parse()
    .map_err(|_| "write a whole number, from 0".into()));
value!(u16, Whole, u16::to_string, |text: &str| text
    .parse()
    .map_err(|_| "write a number up to 65535".into()));
value!(f64, Text, f64::to_string, |text: &str| text
    .parse()
    .ok()
    .filter(|it: &f64| it.is_finite())
    .ok_or("write a number".into()));
value!(Millis, Text, Millis::to_string, str::parse);
value!(Percent, Text, Percent::to_string, str::parse);
value!(Cpu, Text, |cpu: &Cpu| cpu.0.to_string(), |text| parse_cpu(text).map(Cpu));
value!(Size, Text, |size: &Size| words::size(size.0), |text| parse_mebibytes(text).map(Size));
value!(String, Text, String::clone, |text: &str| match text {
    "" => Err("this cannot be empty".into()),
    text => Ok(text.into()),
});

/// The items between commas. A comma within double quotes belongs to its item.
pub fn items(text: &str) -> impl Iterator<Item = &str> {
    let mut in_quotes = false;
    let separates = move |letter: char| {
        in_quotes ^= letter == '"';
        letter == ',' && !in_quotes
    };
    text.split(separates).map(str::trim).filter(|item| !item.is_empty())
}

impl<T: Value> Value for Option<T> {
    const INPUT: Input = T::INPUT;

    fn show(&self) -> String {
        self.as_ref().map(T::show).unwrap_or_default()
    }

    fn read(text: &str) -> Result<Self, String> {
        (!text.is_empty()).then(|| T::read(text)).transpose()
    }
}

impl<T: Value> Value for Vec<T> {
    const INPUT: Input = Input::List;

    fn show(&self) -> String {
        self.iter().map(T::show).collect::<Vec<_>>().join(", ")
    }

    fn read(text: &str) -> Result<Self, String> {
        items(text).map(T::read).collect()
    }
}

/// `node1, node2` or, where some placements between are not pinned, `2: node1, 900: node2`.
impl Value for Pins {
    fn show(&self) -> String {
        let pin = |(slot, node): (u32, &str)| match self.is_list() {
            true => node.to_owned(),
            false => format!("{}: {node}", slot + 1),
        };
        self.iter().map(pin).collect::<Vec<_>>().join(", ")
    }

    fn read(text: &str) -> Result<Self, String> {
        let mut pins = Self::default();
        let mut next_slot = 0;
        for item in items(text) {
            let (slot, node) = match item.split_once(':') {
                Some((number, node)) if number.trim().parse::<i64>().is_ok() => (Self::slot(number)?, node.trim()),
                _ => (next_slot, item),
            };
            pins.set(slot, Some(node.into()));
            next_slot = slot.saturating_add(1);
        }
        Ok(pins)
    }
}

/// A label's value may be empty, as that of a Kubernetes role is. One that holds a comma is shown in quotes.
impl Value for Labels {
    fn show(&self) -> String {
        let pair = |(key, value): (&String, &String)| match value.contains(',') {
            true => format!("{key}=\"{value}\""),
            false => format!("{key}={value}"),
        };
        self.iter().map(pair).collect::<Vec<_>>().join(", ")
    }

    fn read(text: &str) -> Result<Self, String> {
        read_pairs(text, |value| {
            Ok(value
                .strip_prefix('"')
                .and_then(|it| it.strip_suffix('"'))
                .unwrap_or(value)
                .into())
        })
    }
}

value!(BTreeMap<String, u32>, Text, words::pairs, |text| read_pairs(text, u32::read));

/// Reads `key=value, key=value`.
fn read_pairs<T>(text: &str, read: fn(&str) -> Result<T, String>) -> Result<BTreeMap<String, T>, String> {
    let mut pairs = BTreeMap::new();
    for item in items(text) {
        let pair = item.split_once('=').or_else(|| item.split_once(':'));
        let (key, value) = pair.ok_or_else(|| format!("`{item}` needs a value, as in `{item}=…`"))?;
        let key = key.trim();
        if key.is_empty() {
            return Err(format!("`{item}` needs a name before its value"));
        }
        if pairs.insert(key.to_owned(), read(value.trim())?).is_some() {
            return Err(format!("`{key}` is given twice"));
        }
    }
    Ok(pairs)
}

/// `nvidia/gpu/T4 x 2 (memory=16 GiB; power=70 W)`.
impl Value for Device {
    fn show(&self) -> String {
        let attributes = self.attributes.show().replace(',', ";");
        let attributes = if attributes.is_empty() {
            attributes
        } else {
            format!(" ({attributes})")
        };
        format!("{} x {}{attributes}", self.name, self.count)
    }

    fn read(text: &str) -> Result<Self, String> {
        let (text, attributes) = text
            .strip_suffix(')')
            .and_then(|it| it.rsplit_once('('))
            .unwrap_or((text, ""));
        let (name, count) = text
            .rsplit_once(" x")
            .or_else(|| text.rsplit_once('×'))
            .unwrap_or((text, "1"));
        if name.split('/').count() < 3 {
            return Err("name a device as `vendor/type/model`".into());
        }
        let attributes = Value::read(&attributes.replace(';', ","))?;
        Ok(Self { name: name.trim().into(), count: u32::read(count.trim())?, attributes })
    }
}

impl Value for Selector {
    const INPUT: Input = Input::List;

    fn show(&self) -> String {
        match self {
            Self::Names(names) => names.show(),
            Self::Labels(labels) => labels.show(),
        }
    }

    fn read(text: &str) -> Result<Self, String> {
        match text.contains('=') {
            true => Value::read(text).map(Self::Labels),
            false => Value::read(&String::read(text)?).map(Self::Names),
        }
    }
}
