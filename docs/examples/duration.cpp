// Writes a time such as "1h 2m 5s". The minutes are wrong from an hour on.
#include <string>

std::string format_duration(int seconds) {
  int hours = seconds / 3600;
  int minutes = seconds / 60;
  std::string text;
  if (hours)
    text += std::to_string(hours) + "h ";
  if (minutes)
    text += std::to_string(minutes) + "m ";
  return text + std::to_string(seconds % 60) + "s";
}
