//! Makes `docs/salto.schema.json` from the types that read `salto.yaml`, and keeps it up to date.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use super::schema::{Located, Settings};
use crate::listed::keys::{self, Form, Key};

const FILE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../../../docs/salto.schema.json"
);

/// Gives a type the schema of another.
macro_rules! same_schema {
    ($name:ident $(<$parameter:ident>)?, $like:ty) => {
        impl$(<$parameter: JsonSchema>)? schemars::JsonSchema for $name$(<$parameter>)? {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> std::borrow::Cow<'static, str> {
                <$like as schemars::JsonSchema>::schema_name()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                generator.subschema_for::<$like>()
            }
        }
    };
}
pub(super) use same_schema;

same_schema!(Located<T>, T);

fn of_form(form: Form) -> Value {
    let text = || json!({"type": ["string", "number", "boolean"]});
    let list = |items| json!({"type": "array", "items": items});
    let map = |values| json!({"type": "object", "additionalProperties": values});
    let expectation = || json!({"$ref": "#/definitions/Expectation"});
    match form {
        Form::Text => text(),
        Form::Texts => json!({"anyOf": [text(), list(text())]}),
        Form::Number => json!({"type": "number"}),
        Form::NumbersByPattern => map(json!({"type": "number"})),
        Form::Flag => json!({"type": "boolean"}),
        Form::Input => {
            json!({"anyOf": [text(), of_keys(&[("file", Form::Text, "A file of the problem.")])]})
        }
        Form::Files => json!({"type": ["string", "array", "object"]}),
        Form::Expectation => expectation(),
        Form::Expectations => list(expectation()),
        Form::ExpectationsByFile => map(expectation()),
        Form::Any => json!({}),
    }
}

fn of_keys(keys: &[Key]) -> Value {
    let mut schema = json!({"type": "object", "additionalProperties": false});
    for &(name, form, description) in keys {
        schema["properties"][name] = of_form(form);
        schema["properties"][name]["description"] = description.into();
    }
    schema
}

pub(super) fn cases(generator: &mut SchemaGenerator) -> Schema {
    let forms = [
        of_form(Form::Text),
        of_keys(keys::EXPECTATION),
        of_form(Form::Expectations),
    ];
    generator
        .definitions_mut()
        .insert("Expectation".into(), json!({"anyOf": forms}));
    schemars::json_schema!({"type": "array", "items": of_keys(keys::CASE)})
}

pub(super) fn files(_: &mut SchemaGenerator) -> Schema {
    of_form(Form::Files).try_into().unwrap()
}

pub(super) fn unit_tests(_: &mut SchemaGenerator) -> Schema {
    of_keys(keys::UNIT_TESTS).try_into().unwrap()
}

pub(super) fn checks(_: &mut SchemaGenerator) -> Schema {
    schemars::json_schema!({"type": "array", "items": of_keys(keys::CHECK)})
}

#[test]
fn the_shipped_schema_is_that_of_the_types() {
    let generator = SchemaSettings::draft07().into_generator();
    let mut schema = generator.into_root_schema_for::<Settings>();
    schema.insert("title".into(), "salto.yaml".into());
    let text = format!("{:#}\n", schema.as_value());
    if std::env::var_os("SALTO_UPDATE_SCHEMA").is_some() {
        std::fs::write(FILE, &text).unwrap();
    }
    assert!(
        std::fs::read_to_string(FILE).unwrap() == text,
        "run this test with SALTO_UPDATE_SCHEMA=1"
    );
}
