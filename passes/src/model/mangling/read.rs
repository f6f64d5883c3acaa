//! From a mangled name to a signature.

use super::{Qualifiers, SCALAR_CODES, Scalar, Signature, Type};

/// Four times the longest name of a built-in. It bounds the reader's depth, time and memory.
const MAX_NAME_BYTES: usize = 512;

/// The unqualified name of a mangled free function, whatever its parameters are.
pub fn identifier(mangled: &str) -> Option<&str> {
    Reader::new(mangled)?.source_name()
}

/// The signature of a mangled free function, or `None` if no built-in could have that name.
/// A template reads as the function that it was instantiated to.
pub fn read(mangled: &str) -> Option<Signature> {
    if mangled.len() > MAX_NAME_BYTES {
        return None;
    }
    let mut reader = Reader::new(mangled)?;
    let name = reader.source_name()?.to_owned();
    if reader.eat("I") {
        reader.candidates.push(Type::Named(vec![name.clone()]));
        while !reader.eat("E") {
            let argument = reader.read_type()?;
            reader.template_arguments.push(argument);
        }
        let _result = reader.read_type()?;
    }
    let mut parameters = Vec::new();
    if reader.rest != "v" {
        while parameters.is_empty() || !reader.rest.is_empty() {
            parameters.push(reader.read_type().filter(|ty| *ty != Type::Scalar(Scalar::Void))?);
        }
    }
    Some(Signature { name, parameters })
}

struct Reader<'a> {
    rest: &'a str,
    /// What `S_`, `S0_`, `S1_` and so on stand for.
    candidates: Vec<Type>,
    template_arguments: Vec<Type>,
}

impl<'a> Reader<'a> {
    fn new(mangled: &'a str) -> Option<Self> {
        Some(Self {
            rest: mangled.strip_prefix("_Z")?,
            candidates: Vec::new(),
            template_arguments: Vec::new(),
        })
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn number(&mut self) -> Option<u32> {
        let (digits, rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        self.rest = rest;
        digits.parse().ok()
    }

    fn source_name(&mut self) -> Option<&'a str> {
        let length = self.number()?;
        let (name, rest) = self.rest.split_at_checked(length as usize)?;
        self.rest = rest;
        (length > 0).then_some(name)
    }

    /// The index in `_`, `0_`, `1_` and so on.
    fn index(&mut self, radix: u32) -> Option<usize> {
        let (digits, rest) = self.rest.split_once('_')?;
        self.rest = rest;
        if digits.is_empty() {
            return Some(0);
        }
        // Lower case starts an abbreviation of the standard library, such as `St`.
        let is_index = digits.bytes().all(|digit| digit.is_ascii_digit() || digit.is_ascii_uppercase());
        usize::from_str_radix(digits, radix).ok().filter(|_| is_index)?.checked_add(1)
    }

    fn scalar(&mut self) -> Option<Scalar> {
        SCALAR_CODES.iter().find(|(_, code)| self.eat(code)).map(|(scalar, _)| *scalar)
    }

    fn substitution(&mut self) -> Option<Type> {
        let index = self.index(36)?;
        self.candidates.get(index).cloned()
    }

    fn remember(&mut self, ty: Type) -> Type {
        self.candidates.push(ty.clone());
        ty
    }

    /// A type that may stand anywhere. Only a pointee may be qualified.
    fn read_type(&mut self) -> Option<Type> {
        if let Some(scalar) = self.scalar() {
            return Some(Type::Scalar(scalar));
        }
        let ty = if self.eat("S") {
            return self.substitution().filter(|ty| !matches!(ty, Type::Qualified(..)));
        } else if self.eat("N") {
            return self.nested_name();
        } else if self.eat("T") {
            let index = self.index(10)?;
            self.template_arguments.get(index)?.clone()
        } else if self.eat("Dv") {
            let length = self.number()?;
            self.eat("_").then_some(())?;
            Type::Vector(length, self.scalar()?)
        } else if self.eat("P") {
            Type::Pointer(Box::new(self.pointee()?))
        } else if self.eat("U7_Atomic") {
            Type::Atomic(Box::new(self.read_type()?))
        } else {
            Type::Named(vec![self.source_name()?.to_owned()])
        };
        Some(self.remember(ty))
    }

    fn pointee(&mut self) -> Option<Type> {
        let start = self.rest;
        if self.eat("S")
            && let Some(qualified @ Type::Qualified(..)) = self.substitution()
        {
            return Some(qualified);
        }
        self.rest = start;
        let mut qualifiers = Qualifiers::default();
        // Julia may put the qualifiers in another order than Clang.
        loop {
            if self.eat("V") {
                qualifiers.is_volatile = true;
            } else if self.eat("K") {
                qualifiers.is_const = true;
            } else if self.eat("U3AS") {
                let (digit, rest) = self.rest.split_at_checked(1)?;
                self.rest = rest;
                qualifiers.address_space = digit.parse().ok()?;
            } else {
                let inner = self.read_type()?;
                return Some(self.remember(Type::Qualified(qualifiers, Box::new(inner))));
            }
        }
    }

    fn nested_name(&mut self) -> Option<Type> {
        let mut path = Vec::new();
        if self.eat("S") {
            let Type::Named(scopes) = self.substitution()? else { return None };
            path = scopes;
        }
        loop {
            path.push(self.source_name()?.to_owned());
            let ty = self.remember(Type::Named(path.clone()));
            if self.eat("E") {
                return Some(ty);
            }
        }
    }
}
