#!/usr/bin/env node
// On PATH, this makes `kubectl whydrift APP` work.
require('./whydrift.js');
