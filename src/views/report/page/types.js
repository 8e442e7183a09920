// The data that src/views/report writes into the page. They are no interface: only the page that
// holds them reads them. A number that the result lacks (NaN) is null.

/**
 * The modules' own types that several of them use.
 * @typedef {import('./colours.js').Colour} Colour
 * @typedef {import('./cursor.js').Stops} Stops
 * @typedef {import('./dom.js').Child} Child
 * @typedef {import('./plot.js').Axis} Axis
 * @typedef {import('./plot.js').Brush} Brush
 * @typedef {import('./table.js').Column} Column
 * @typedef {import('./tooltip.js').Tip} Tip
 * @typedef {import('./tree.js').Tree} Tree
 * @typedef {import('./tree.js').TreeNode} TreeNode
 */

/**
 * @typedef {Object<string, *>} Row  Of one of the result's tables, by the names of its columns.
 * @typedef {[string, string] | false | null | '' | 0} Pair  A name and a value, or nothing.
 */

/**
 * The first rows of a table.
 * @template T
 * @typedef {{rows: T[], total: number}} List
 */

/**
 * Items that follow each other, such as ranks, in bands of one width. The last may be narrower.
 * @typedef {{first: number, items: number, width: number, count: number}} Bands
 */

/**
 * Sentences, and for each finding its loss, what to try, and the section that shows it.
 * @typedef {{cautions: string[], findings: string[], evidence?: Evidence[]}} Findings
 * @typedef {{loss: ?number, advice: string, section: string}} Evidence
 */

/**
 * @typedef {Object} Report
 * @property {string} version
 * @property {import('./comparison.js').Comparison} [comparison]  In place of all that follows.
 * @property {Scaling} [scaling]  With two traces or more.
 * @property {import('./study.js').Study} [study]  With profiles of several sizes.
 * @property {Result[]} results  The traces by their threads, and then the profiles.
 *
 * @typedef {Object} Scaling
 * @property {string} caption
 * @property {number} reference  The index of a result.
 * @property {string[]} findings
 * @property {Evidence[]} evidence
 * @property {string[]} cautions
 * @property {import('./losses.js').CodeLosses[]} losses
 * @property {ScalingRow[]} rows  Global efficiency first, and each before its parts.
 *
 * @typedef {Object} ScalingRow
 * @property {string} metric
 * @property {string} label
 * @property {number} depth
 * @property {string} unit  "fraction", "ns" or "".
 * @property {Array<?number>} values  For each trace.
 */

/**
 * @typedef {Origin & (Trace | Profile)} Result
 *
 * @typedef {Object} Origin
 * @property {string} path
 * @property {string[]} [gaps]  What a trace lacks.
 * @property {?string} generator
 * @property {number} input_bytes
 * @property {number} peak_memory_bytes
 * @property {number} reduce_s
 * @property {List<Row>} warnings
 * @property {List<Row>} command
 * @property {List<Row>} inputs
 * @property {List<Row>} metadata
 */

/**
 * @typedef {{label: string, depth: number, loss: string, value: ?number}} Factor
 *
 * @typedef {Object} Trace
 * @property {'trace'} kind
 * @property {import('./phases.js').MainLoop} [loop]
 * @property {number} ranks
 * @property {number} threads
 * @property {number} hosts
 * @property {number} duration_ns
 * @property {number} analysed_ns
 * @property {number} [ideal_duration_ns]
 * @property {string} window  The flags of `reduce`, or "".
 * @property {number[]} hull  The start of the first window and the end of the last.
 * @property {number} window_count
 * @property {number} application
 * @property {boolean} has_states
 * @property {boolean} has_mpi
 * @property {?number} ipc
 * @property {?number} gigahertz
 * @property {string[]} cautions
 * @property {string[]} findings
 * @property {string} model
 * @property {Factor[]} factors
 * @property {Factor[]} device_factors
 * @property {import('./gpus.js').Gpus} [gpus]
 * @property {List<Row>} functions
 * @property {List<Row>} mpi_calls
 * @property {List<Row>} other_calls
 * @property {List<Row>} late_ranks
 * @property {List<Row>} sites
 * @property {Evidence[]} evidence
 * @property {import('./counters.js').CodeCounters} site_counters
 * @property {import('./counters.js').CodeCounters} function_counters
 * @property {List<Row>} host_loads
 * @property {List<Row>} events
 * @property {List<Row>} event_efficiency
 * @property {List<Row>} samples
 * @property {number} sample_count
 * @property {LoadBar[]} loads
 * @property {import('./lanes.js').Timeline} [timeline]
 * @property {Regions} [regions]
 * @property {{ranks: Bands, cells: MessageCell[]}} messages
 *
 * @typedef {{rank: number, thread: number, useful_ns: number}} ThreadLoad
 *
 * @typedef {Object} LoadBar  The last three are there if it has several threads.
 * @property {number} threads
 * @property {number} useful_ns  The mean of its threads, as is the next.
 * @property {number} mpi_ns
 * @property {string} host  Of the thread with the most useful time.
 * @property {ThreadLoad} first
 * @property {ThreadLoad} [last]
 * @property {ThreadLoad} [least]
 * @property {ThreadLoad} [most]
 *
 * @typedef {Object} Regions
 * @property {number} start_ns
 * @property {number} slice_ns
 * @property {number} slices  In each lane.
 * @property {number} functions  How many have a lane of their own; the next holds all others.
 * @property {Bands} ranks
 * @property {Array<Slice | 0>} by_function  By lane and then time.
 * @property {Array<Slice | 0>} by_rank
 */

/**
 * Regions, their time in ns, their balance in thousandths, and the rank and number of the worst.
 * @typedef {[number, number, ?number, number, number]} Slice
 */

/**
 * The index of the cell by sender and then receiver, its messages, and their bytes.
 * @typedef {[number, number, ?number]} MessageCell
 */

/**
 * @typedef {Object} Profile
 * @property {'profile'} kind
 * @property {List<Row>} runs
 * @property {number} ranks  Of all runs together, as are the threads.
 * @property {number} threads
 * @property {number} node_count
 * @property {boolean} is_graph
 * @property {number} measure_count
 * @property {Measure[]} measures  That of `show` first.
 * @property {string[]} texts  Labels and files, which nodes and functions refer to by index.
 * @property {Spreads} [spreads]
 * @property {List<Row>} [jobs]  The longest first. Those at the top have a List of `phases`.
 * @property {List<import('./models.js').Fit>} [fits]
 * @property {List<TaskGraph>} [task_graphs]
 * @property {string[]} [task_scale]  The colours of HTGS.
 *
 * @typedef {Object} Measure
 * @property {string} name
 * @property {string} unit
 * @property {number} inclusive  A row of /metrics or -1, as is the next.
 * @property {number} self
 * @property {boolean} adds_up
 * @property {number} total
 * @property {string[]} cautions
 * @property {string[]} findings
 * @property {Evidence[]} evidence
 * @property {Array<{node: number, excess: number, imbalance: number, rank: number}>} uneven
 * @property {number} node_count  With values, on the page or not; likewise the functions.
 * @property {PackedNode[]} nodes  The costliest first.
 * @property {number} function_count
 * @property {PackedFunction[]} functions
 *
 * @typedef {{run: number, rank: number, thread: number}} Member
 *
 * @typedef {Object} Spreads
 * @property {boolean} is_by_thread
 * @property {Bands} bands  Of members.
 * @property {Member[]} ends  The first and the last of each band.
 * @property {Array<Array<?number>>} series  A node, a metric and the mean; then for each band
 *     its mean and, if bands are wider than 1, its least and its most.
 *
 * @typedef {List<Task> & {run: number, findings: string[], evidence: Evidence[]}} TaskGraph
 *
 * @typedef {Object} Task
 * @property {string} name
 * @property {string} cluster
 * @property {number} threads
 * @property {Array<{value: number, reference: number, colour: string}>} figures  -1 if hidden.
 */

/**
 * Node, parent, label, file, line, total, self, the rank imbalance of each of those two, thread
 * imbalance, and the rank with the most or -1.
 * @typedef {Array<?number>} PackedNode
 */

/**
 * Label, total, self and how many nodes it has.
 * @typedef {[number, number, number, number]} PackedFunction
 */
