//! Builds JavaScript values for serde.
//!
//! serde-wasm-bindgen does the same, but any of its calls can fail. The code that serde derives
//! then has to clean up after each field, which costs an embed about 8 kB.

use std::cell::RefCell;
use std::fmt::{self, Display};

use js_sys::{Array, Object, Uint8Array};
use serde::Serialize;
use serde::ser::{self, Impossible};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type Container;

    #[wasm_bindgen(method, indexing_setter)]
    fn set(this: &Container, key: &JsValue, value: JsValue);

    #[wasm_bindgen(method)]
    fn push(this: &Container, value: JsValue);
}

const NAMES_KEPT: usize = 509;

thread_local! {
    /// Field names as JavaScript strings, by their address. Making one takes longer than the rest.
    static NAMES: RefCell<Vec<(&'static str, JsValue)>> = RefCell::new(vec![("", "".into()); NAMES_KEPT]);
}

fn name(text: &'static str) -> JsValue {
    NAMES.with_borrow_mut(|names| {
        let kept = &mut names[text.as_ptr() as usize % NAMES_KEPT];
        if kept.0 != text {
            *kept = (text, text.into());
        }
        kept.1.clone()
    })
}

/// An error that cannot happen.
#[derive(Debug)]
pub enum Never {}

impl Display for Never {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {}
    }
}

impl std::error::Error for Never {}

impl ser::Error for Never {
    fn custom<T: Display>(_: T) -> Self {
        unsupported()
    }
}

fn unsupported() -> ! {
    wasm_bindgen::throw_str("This type cannot cross to JavaScript.")
}

#[derive(Default)]
pub struct Builder {
    /// The objects and arrays that are being filled, outermost first.
    open: Vec<Container>,
    /// The value that was finished last.
    last: JsValue,
}

type Done = Result<(), Never>;

impl Builder {
    pub fn finish(self) -> JsValue {
        self.last
    }

    #[inline(never)]
    fn put(&mut self, value: JsValue) -> Done {
        self.last = value;
        Ok(())
    }

    #[inline(never)]
    fn begin(&mut self, is_array: bool) -> Result<&mut Self, Never> {
        self.open.push(if is_array {
            Array::new().unchecked_into()
        } else {
            Object::new().unchecked_into()
        });
        Ok(self)
    }

    /// Adds the last value to the open object under `field`, or else to the open array.
    #[inline(never)]
    fn add(&mut self, field: Option<&'static str>) -> Done {
        let (container, value) = (self.open.last().unwrap_throw(), std::mem::take(&mut self.last));
        match field {
            Some(field) => container.set(&name(field), value),
            None => container.push(value),
        }
        Ok(())
    }

    #[inline(never)]
    fn close(&mut self) -> Done {
        self.last = self.open.pop().unwrap_throw().into();
        Ok(())
    }
}

macro_rules! plain_values {
    ($($method:ident $type:ty,)*) => {$(
        #[inline(never)]
        fn $method(self, value: $type) -> Done {
            self.put(value.into())
        }
    )*};
}

macro_rules! not_used {
    ($($method:ident($($argument:ty),*) -> $result:ty;)*) => {$(
        fn $method(self, $(_: $argument),*) -> Result<$result, Never> {
            unsupported()
        }
    )*};
}

type Unused = Impossible<(), Never>;

impl ser::Serializer for &mut Builder {
    type Ok = ();
    type Error = Never;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeStruct = Self;
    type SerializeTupleStruct = Unused;
    type SerializeTupleVariant = Unused;
    type SerializeMap = Unused;
    type SerializeStructVariant = Unused;

    plain_values! {
        serialize_bool bool, serialize_str &str, serialize_f32 f32, serialize_f64 f64,
        serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64,
        serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64,
    }

    not_used! {
        serialize_char(char) -> ();
        serialize_unit_struct(&'static str) -> ();
        serialize_map(Option<usize>) -> Unused;
        serialize_tuple_struct(&'static str, usize) -> Unused;
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> Unused;
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> Unused;
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        _: &'static str,
        _: &T,
    ) -> Done {
        unsupported()
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Done {
        self.put(Uint8Array::from(bytes).into())
    }

    fn serialize_none(self) -> Done {
        self.put(JsValue::NULL)
    }

    fn serialize_unit(self) -> Done {
        self.put(JsValue::NULL)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Done {
        self.put(name(variant))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, Never> {
        self.begin(true)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, Never> {
        self.begin(true)
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Self, Never> {
        self.begin(false)
    }
}

macro_rules! containers {
    ($($trait:ident $method:ident($($field:ident)?) $key:expr;)*) => {$(
        impl ser::$trait for &mut Builder {
            type Ok = ();
            type Error = Never;

            fn $method<T: Serialize + ?Sized>(&mut self, $($field: &'static str,)? value: &T) -> Done {
                value.serialize(&mut **self)?;
                self.add($key)
            }

            fn end(self) -> Done {
                self.close()
            }
        }
    )*};
}

containers! {
    SerializeSeq serialize_element() None;
    SerializeTuple serialize_element() None;
    SerializeStruct serialize_field(field) Some(field);
}
