#include "tools/bench/report.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <stdexcept>

namespace reel::bench {
namespace {

// At least three significant digits, and never an exponent.
std::string rounded(double value) {
  const double size = std::abs(value);
  const int decimals = size >= 100 || value == std::round(value) ? 0
                       : size >= 10                              ? 1
                       : size >= 1                               ? 2
                                                                 : 3;
  return fmt::format("{:.{}f}", value, decimals);
}

std::string_view symbol(Bound bound) {
  return bound == Bound::at_least ? ">=" : bound == Bound::at_most ? "<=" : "<";
}

std::string_view verdict(const Goal& goal) {
  if (!goal.applies) return "not judged";
  const bool met = goal.bound == Bound::at_least  ? goal.measured >= goal.target
                   : goal.bound == Bound::at_most ? goal.measured <= goal.target
                                                  : goal.measured < goal.target;
  return met ? "met" : "missed";
}

using Cells = std::vector<std::string>;

void print_aligned(const std::vector<Cells>& lines) {
  std::vector<std::size_t> widths(lines.front().size());
  for (const Cells& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], line[i].size());
  }
  fmt::print("\n");
  for (const Cells& line : lines) {
    fmt::print("  {:<{}}", line[0], widths[0]);
    for (std::size_t i = 1; i < line.size(); ++i) fmt::print("  {:>{}}", line[i], widths[i]);
    fmt::print("\n");
  }
}

void print_rows(const std::vector<Row>& rows) {
  Cells columns{""};
  std::vector<Cells> lines(1);
  for (const Row& row : rows) {
    Cells& line = lines.emplace_back(Cells{row.name});
    for (const Figure& figure : row.figures) {
      const std::size_t index = std::ranges::find(columns, figure.column) - columns.begin();
      if (index == columns.size()) columns.push_back(figure.column);
      line.resize(std::max(line.size(), index + 1));
      line[index] = rounded(figure.value);
    }
  }
  lines.front() = columns;
  print_aligned(lines);
}

void print_goals(const std::vector<Goal>& goals) {
  std::vector<Cells> lines{{"goal", "measured", "target", "verdict"}};
  for (const Goal& goal : goals) {
    lines.push_back({goal.name, rounded(goal.measured),
                     fmt::format("{} {:.4g}", symbol(goal.bound), goal.target),
                     std::string(verdict(goal))});
  }
  print_aligned(lines);
}

}  // namespace

double Row::operator[](std::string_view column) const {
  const auto found = std::ranges::find(figures, column, &Figure::column);
  if (found == figures.end()) throw std::logic_error(fmt::format("{} has no {}", name, column));
  return found->value;
}

const Row& Report::operator[](std::string_view name) const {
  const auto found = std::ranges::find(rows, name, &Row::name);
  if (found == rows.end()) throw std::logic_error(fmt::format("there is no row {}", name));
  return *found;
}

void print_header(const Machine& machine) {
  fmt::print("CPU       {}, {} cores\nRenderer  {}\nFFmpeg    {}\n", machine.cpu, machine.cores,
             machine.renderer, machine.ffmpeg);
  std::fflush(stdout);
}

void print_table(const Report& report) {
  fmt::print("\n{} of {} at {}x{}: {}\n", report.suite, report.content, report.size.width,
             report.size.height, report.method);
  print_rows(report.rows);
  if (!report.goals.empty()) print_goals(report.goals);
  std::fflush(stdout);
}

void print_json(const Machine& machine, std::span<const Report> reports) {
  using Json = nlohmann::ordered_json;
  Json all{{"cpu", machine.cpu},
           {"cores", machine.cores},
           {"renderer", machine.renderer},
           {"ffmpeg", machine.ffmpeg},
           {"reports", Json::array()}};
  for (const Report& report : reports) {
    Json rows = Json::object();
    for (const Row& row : report.rows) {
      for (const Figure& figure : row.figures) rows[row.name][figure.column] = figure.value;
    }
    Json goals = Json::array();
    for (const Goal& goal : report.goals) {
      goals.push_back({{"name", goal.name},
                       {"measured", goal.measured},
                       {"bound", symbol(goal.bound)},
                       {"target", goal.target},
                       {"verdict", verdict(goal)}});
    }
    all["reports"].push_back({{"suite", report.suite},
                              {"content", report.content},
                              {"width", report.size.width},
                              {"height", report.size.height},
                              {"method", report.method},
                              {"rows", rows},
                              {"goals", goals}});
  }
  std::puts(all.dump(2).c_str());
}

}  // namespace reel::bench
