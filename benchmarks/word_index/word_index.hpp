// On which lines of a text each word stands.
#pragma once

#include <map>
#include <string>
#include <vector>

class WordIndex {
  public:
    void add_line(const std::string &line);
    std::size_t lines() const { return count; }
    // Throws std::out_of_range for a word that no line has.
    const std::vector<int> &lines_with(const std::string &word) const;
    std::vector<std::string> commonest(std::size_t most) const;
    std::string to_string() const;

  private:
    std::map<std::string, std::vector<int>> places;
    std::size_t count = 0;
};
