/* What counting.comp and its test agree on. Read as both C and GLSL. */
#ifndef WINNOW_TESTS_COUNTING_H
#define WINNOW_TESTS_COUNTING_H

#include "winnow/counter.h"

#define COUNTING_THREADS 96U
#define COUNTING_LISTS 3U
#define REFUSED 0xFFFFFFFFU

#define JOB_APPEND 0U    /* Each item, to list 0. */
#define JOB_DIVERGE 1U   /* To list 0 and list 1, from the branches of a loop. */
#define JOB_DEAL 2U      /* Each item, to list item % 3, in one call. */
#define JOB_MOVE 3U      /* Odd items consume from list 0, and append that to list 1. */
#define JOB_INCREMENT 4U /* List 0's counter; element `item` of list 1 gets the answer. */
#define JOB_DECREMENT 5U
#define JOB_SPLIT 6U /* By workgroup: even items to list 0, then odd ones to list 1. */

WN_COUNTED(List, wn_uint, 4)

WN_BLOCK(Counting)
{
    List lists[COUNTING_LISTS];
    wn_uint item_count;
    wn_uint job;
};

#endif
