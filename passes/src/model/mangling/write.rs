//! From a signature to the name that Clang gives it.

use super::{SCALAR_CODES, Scalar, Signature, Type};

pub fn write(signature: &Signature) -> String {
    let mut writer = Writer { text: "_Z".to_owned(), candidates: Vec::new() };
    writer.source_name(&signature.name);
    if signature.parameters.is_empty() {
        writer.scalar(Scalar::Void);
    }
    for parameter in &signature.parameters {
        writer.write_type(parameter);
    }
    writer.text
}

struct Writer {
    text: String,
    candidates: Vec<Type>,
}

impl Writer {
    fn source_name(&mut self, name: &str) {
        self.text += &name.len().to_string();
        self.text += name;
    }

    fn scalar(&mut self, scalar: Scalar) {
        self.text.extend(SCALAR_CODES.iter().filter(|(known, _)| *known == scalar).map(|(_, code)| *code));
    }

    /// Writes a reference to `ty`, if the name already holds it.
    fn substitute(&mut self, ty: &Type) -> bool {
        let Some(index) = self.candidates.iter().position(|candidate| candidate == ty) else { return false };
        self.text.push('S');
        if let Some(number) = index.checked_sub(1) {
            self.base_36(number);
        }
        self.text.push('_');
        true
    }

    fn base_36(&mut self, number: usize) {
        if number >= 36 {
            self.base_36(number / 36);
        }
        self.text.extend(char::from_digit((number % 36) as u32, 36).map(|digit| digit.to_ascii_uppercase()));
    }

    fn write_type(&mut self, ty: &Type) {
        if self.substitute(ty) {
            return;
        }
        match ty {
            Type::Scalar(scalar) => return self.scalar(*scalar),
            Type::Named(path) if path.len() > 1 => {
                self.text.push('N');
                self.scoped_name(path);
                return self.text.push('E');
            }
            Type::Named(path) => return self.scoped_name(path),
            Type::Vector(length, element) => {
                self.text += &format!("Dv{length}_");
                self.scalar(*element);
            }
            Type::Pointer(pointee) => {
                self.text.push('P');
                self.write_type(pointee);
            }
            Type::Atomic(inner) => {
                self.text += "U7_Atomic";
                self.write_type(inner);
            }
            Type::Qualified(qualifiers, inner) => {
                if qualifiers.address_space != 0 {
                    self.text.push('U');
                    self.source_name(&format!("AS{}", qualifiers.address_space));
                }
                self.text.extend(qualifiers.is_volatile.then_some('V'));
                self.text.extend(qualifiers.is_const.then_some('K'));
                self.write_type(inner);
            }
        }
        self.candidates.push(ty.clone());
    }

    fn scoped_name(&mut self, path: &[String]) {
        let Some((name, scopes)) = path.split_last() else { return };
        if !self.substitute(&Type::Named(scopes.to_vec())) {
            self.scoped_name(scopes);
        }
        self.source_name(name);
        self.candidates.push(Type::Named(path.to_vec()));
    }
}
