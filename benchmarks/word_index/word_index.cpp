#include "word_index.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>

static std::string lowered(std::string word) {
    for (char &letter : word) letter = std::tolower(static_cast<unsigned char>(letter));
    return word;
}

void WordIndex::add_line(const std::string &line) {
    const int number = ++count;
    std::istringstream words(line);
    for (std::string word; words >> word;) {
        std::vector<int> &found = places[lowered(word)];
        if (found.empty() || found.back() != number) found.push_back(number);
    }
}

const std::vector<int> &WordIndex::lines_with(const std::string &word) const {
    return places.at(lowered(word));
}

std::vector<std::string> WordIndex::commonest(std::size_t most) const {
    std::vector<std::string> words;
    for (const auto &entry : places) words.push_back(entry.first);
    std::stable_sort(words.begin(), words.end(), [this](const auto &a, const auto &b) {
        return places.at(a).size() > places.at(b).size();
    });
    words.resize(std::min(most, words.size()));
    return words;
}

std::string WordIndex::to_string() const {
    std::ostringstream text;
    for (const auto &[word, numbers] : places) {
        text << word << ':';
        for (int number : numbers) text << ' ' << number;
        text << '\n';
    }
    return text.str();
}
