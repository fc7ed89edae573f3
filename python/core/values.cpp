#include <nanobind/stl/string.h>

#include "bindings.hpp"

namespace isobit::python {

Value to_value(nb::handle object) {
  if (object.is_none()) return {};
  if (nb::isinstance<nb::bool_>(object)) return nb::cast<bool>(object);
  if (std::int64_t integer = 0; nb::isinstance<nb::int_>(object) && nb::try_cast(object, integer))
    return integer;
  if (nb::isinstance<nb::str>(object)) return nb::cast<std::string>(object);
  if (nb::isinstance<nb::list>(object)) {
    Value array = Value::array();
    for (const nb::handle item : nb::borrow<nb::list>(object)) array.push_back(to_value(item));
    return array;
  }
  if (nb::isinstance<nb::dict>(object)) {
    Value table = Value::table();
    for (const auto [key, item] : nb::borrow<nb::dict>(object))
      table[nb::cast<std::string>(key)] = to_value(item);
    return table;
  }
  if (double real = 0; nb::try_cast(object, real)) return real;
  throw InputError(std::string("a case cannot hold a ") + nb::inst_name(object).c_str());
}

nb::object to_object(const Value& value) {
  switch (value.kind()) {
    case Value::Kind::kNothing: return nb::none();
    case Value::Kind::kBoolean: return nb::bool_(value.boolean());
    case Value::Kind::kInteger: return nb::int_(value.integer());
    case Value::Kind::kReal: return nb::float_(value.number());
    case Value::Kind::kText:
      return nb::steal(
          PyUnicode_DecodeUTF8(value.text().data(), std::ssize(value.text()), "backslashreplace"));
    case Value::Kind::kArray: {
      nb::list list;
      for (const Value& item : value.items()) list.append(to_object(item));
      return list;
    }
    case Value::Kind::kTable: break;
  }
  nb::dict table;
  for (std::size_t index = 0; index < value.keys().size(); ++index)
    table[nb::cast(value.keys()[index])] = to_object(value.items()[index]);
  return table;
}

}  // namespace isobit::python
