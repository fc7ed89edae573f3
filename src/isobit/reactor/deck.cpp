#include "isobit/reactor/deck.hpp"

#include "isobit/reactor/import/citation_cards.hpp"
#include "isobit/reactor/import/decks.hpp"
#include "isobit/reactor/import/komodo_cards.hpp"

namespace isobit::reactor {

std::optional<Value> import_deck(const std::string& text, const std::string& file) {
  if (is_komodo_deck(text)) return import_komodo(text, file);
  if (CitationCards(text, file).is_deck()) return import_citation(text, file);
  return std::nullopt;
}

}  // namespace isobit::reactor
